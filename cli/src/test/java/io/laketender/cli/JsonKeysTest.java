package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts read these documents, so a key keeps its name, place and type for good. */
class JsonKeysTest {
  private static final Path PROMISED = Path.of("src/test/resources/json-keys.txt");

  /** Objects whose own keys are data, or that repeat another command's document. */
  private static final Set<String> NOT_ENTERED = Set.of("details", "held_by_ref_bytes", "forecast");

  private final Set<String> keys = new TreeSet<>();
  @TempDir Path folder;

  @Test
  void everyPromisedKeyIsStillThere() throws IOException {
    runLanceCommands();
    runDuckLakeCommands();

    Files.write(Path.of("target/json-keys.txt"), keys);
    assertThat(keys).containsAll(Files.readAllLines(PROMISED));
  }

  private void runLanceCommands() throws IOException {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);
    LanceJudge.of(table).tag("first", 1);
    Path plan = folder.resolve("plan");

    note("inspect", table);
    note("index", table, "--dry-run");
    note("compact", table, "--dry-run", "--max-source-fragments=2");
    note("config", "set", table, "lance.compaction.batch_size=100");
    note("plan", table, "--output", plan);
    note("execute", table, plan);
    note("commit", table, plan);
    note("history", table);
    note("restore", table, "--to-version=1");
    note("cleanup", table, "--older-than=0");
    note("verify", table);
    Path copy = folder.resolve("copy");
    note("backup", table, copy, "--all-versions");
    Files.delete(Disk.anyFile(table.resolve("data")));
    note("repair", table, "--from", copy);
    Damage.hide(table.resolve("data"));
    note("repair", table, "--drop-damaged");
    collect("failure ", laketender("verify", plan, "--json").exitsWith(1).json());
  }

  private void runDuckLakeCommands() {
    String lake = LakeCase.named("checkpoint_defaults").load(CatalogKind.SQLITE, folder).target();
    String table = laketender("inspect", lake, "--json").json().at("/tables/0/name").asText();

    note("optimize", lake, "--dry-run");
    note("inspect", lake, "--sort-by=id", "--table", table);
    note("purge", lake);
    note("ducklake", "list-files", lake, "--table", table);
    note("ducklake", "checkpoint", lake, "--older-than=0", "--cleanup-all");
  }

  private void note(String command, Object... arguments) {
    Object[] line =
        Stream.concat(Stream.of(command), Stream.concat(Stream.of(arguments), Stream.of("--json")))
            .toArray();
    collect(command + " ", laketender(line).succeeds().json());
  }

  private void collect(String path, JsonNode node) {
    if (node.isArray()) {
      node.forEach(element -> collect(path + "[]", element));
    }
    if (node.isObject() && NOT_ENTERED.stream().noneMatch(path::endsWith)) {
      node.properties().forEach(entry -> collect(path + "." + entry.getKey(), entry.getValue()));
    } else if (!node.isNull()) {
      keys.add(path + " " + node.getNodeType().name().toLowerCase(Locale.ROOT));
    }
  }
}
