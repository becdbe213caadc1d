package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.Dataset;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;

class LancePurgeTest {
  private static final String SECRET = "zzerasedzz";

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void deleteAnIndexedRow() {
    table = folder.resolve("people.lance");
    lance =
        LanceJudge.of(table)
            .write(
                Batches.of(
                    Batches.SAMPLE_SCHEMA,
                    LongStream.range(0, 300).toArray(),
                    id -> new Object[] {id, id == 7 ? SECRET : "u" + id % 5, 1.0}),
                writer -> writer.maxRowsPerFile(100));
    lance.change(
        dataset ->
            dataset.createIndex(
                IndexOptions.builder(
                        List.of("name"),
                        IndexType.BITMAP,
                        IndexParams.builder()
                            .setScalarIndexParams(ScalarIndexParams.create("bitmap"))
                            .build())
                    .withIndexName("name_idx")
                    .build()));
    lance.delete("name = '" + SECRET + "'");
  }

  @Test
  void erasesWhatAnEarlierOptimizeLeftInTheIndexButOnlyWithYes() throws IOException {
    laketender("optimize", table, "--cleanup-older-than=0").succeeds();
    List<List<Object>> rows = lance.scan();
    Map<Path, Long> files = Disk.files(table);

    assertThat(laketender("purge", table).succeeds().out()).contains("add --yes");
    assertThat(Disk.files(table)).isEqualTo(files);
    assertThat(holders()).isNotEmpty();
    Run receipt = laketender("purge", table, "--yes", "--grace=0", "--json").succeeds();

    assertThat(holders()).isEmpty();
    assertThat(receipt.json().get("complete").asBoolean()).isTrue();
    assertThat(lance.scan()).isEqualTo(rows);
    assertThat(lance.scan(scan -> scan.filter("name = 'u2'"))).hasSize(59);
  }

  @Test
  void aWriterThatBeganBeforeCannotBringTheRowBackOrLoseItsDelete() throws IOException {
    try (Dataset stale = lance.open()) {
      assertThat(
              laketender("purge", table, "--yes", "--grace=0", "--json")
                  .succeeds()
                  .number("/rows_erased"))
          .isOne();
      assertThat(holders()).isEmpty();

      Throwable refusal = catchThrowable(() -> stale.delete("id = 8"));

      assertThat(lance.scan())
          .hasSize(refusal == null ? 298 : 299)
          .noneMatch(row -> row.contains(SECRET));
    }
  }

  @Test
  void namesATagThatStillHoldsTheRow() throws IOException {
    lance.tag("audit", 1);

    laketender("purge", table, "--yes", "--grace=0")
        .failsWith(1, "not purged in full", "tag audit");

    assertThat(lance.atVersion(1).scan()).hasSize(300);
    laketender("purge", table, "--yes", "--grace=0", "--prune-tagged").succeeds();
    assertThat(holders()).isEmpty();
  }

  @Test
  void namesAPausedTableAndTheFileOfAFailedWrite() throws IOException {
    laketender("config", "set", table, "laketender.paused=true").succeeds();
    Files.copy(Disk.anyFile(table.resolve("data")), table.resolve("data/uncommitted.lance"));

    laketender("purge", folder, "--yes", "--grace=0").failsWith(1, "paused");
    laketender("purge", table, "--yes", "--grace=0")
        .failsWith(1, "uncommitted.lance", "--delete-unverified");
  }

  private List<Path> holders() throws IOException {
    List<Path> holders = new ArrayList<>();
    try (Stream<Path> files = Files.walk(table)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(SECRET)) {
          holders.add(file);
        }
      }
    }
    return holders;
  }
}
