package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One policy over both formats, with each format's reader as the judge. */
class PolicyTest {
  @TempDir Path folder;

  @Test
  void storedConfigBeatsTheDefaultsAndARuleBeatsBoth() throws IOException {
    List<LanceJudge> tables =
        Stream.of("plain", "stored", "ruled").map(this::fourFragments).toList();
    for (String name : List.of("stored", "ruled")) {
      laketender(
              "config",
              "set",
              folder,
              "--table",
              name,
              "lance.compaction.target_rows_per_fragment=10")
          .succeeds();
    }
    Path policy =
        policy(
            """
            defaults: {target_rows_per_fragment: 20, delete_threshold: 0.5}
            targets: [{location: '%s', tables: {ruled: {target_rows_per_fragment: 1M}}}]
            """
                .formatted(folder));

    laketender("inspect", "--policy", policy, "--check").exitsWith(3);
    laketender("optimize", "--policy", policy).succeeds();

    assertThat(tables).extracting(table -> table.fragmentRows().size()).containsExactly(2, 4, 1);
    laketender("inspect", "--policy", policy, "--check").succeeds();
  }

  @Test
  void aFlagOfOneFormatIsTakenByThatFormatAlone() throws IOException {
    LanceJudge lance = fourFragments("events");
    TestLake lake =
        LakeCase.named("merge_small_appends")
            .load(CatalogKind.SQLITE, Files.createDirectory(folder.resolve("lake")));
    History before = LakeReader.history(lake);
    Path policy = policy("targets: ['%s', '%s']".formatted(folder, lake.target()));

    laketender(
            "optimize",
            "--policy",
            policy,
            "--target-rows-per-fragment=20",
            "--delete-threshold=0.5")
        .succeeds();

    assertThat(lance.fragmentRows()).containsExactly(20, 20);
    assertThat(lake.query("SELECT 1 FROM ducklake_data_file")).hasSize(1);
    assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
  }

  @Test
  void anExcludedTableOfALakeIsNotEvenFlushed() throws IOException {
    TestLake lake = LakeCase.named("flush_deletes_updates").load(CatalogKind.SQLITE, folder);
    List<String> files = lake.files();

    laketender(
            "optimize",
            "--policy",
            policy("targets: [{location: '%s', exclude: T}]".formatted(lake.target())))
        .succeeds();

    assertThat(lake.files()).filteredOn(file -> file.endsWith(".parquet")).isSubsetOf(files);
  }

  @Test
  void aTableOfALakeCanHaveAMinimumButNoRetentionOfItsOwn() throws IOException {
    TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, folder);
    History before = LakeReader.history(lake);
    String rule = "targets: [{location: '" + lake.target() + "', tables: {t: {%s: 36500d}}}]";

    laketender("optimize", "--policy", policy(rule.formatted("older_than")))
        .failsWith(2, "line 1", "applies to the whole lake");
    laketender("optimize", "--policy", policy(rule.formatted("min_retention")), "--older-than=0")
        .succeeds();

    assertThat(LakeReader.history(lake).limitedTo(before)).isEqualTo(before);
  }

  @Test
  void needsEitherATargetOrAPolicy() throws IOException {
    laketender("watch").failsWith(2, "give a TARGET, or --policy");
    laketender("optimize", folder, "--policy", policy("targets: [x]")).failsWith(2, "either");
    laketender("inspect", "--policy", folder.resolve("none.yaml")).failsWith(2, "does not exist");
  }

  private Path policy(String text) throws IOException {
    return Files.writeString(folder.resolve("policy.yaml"), text);
  }

  private LanceJudge fourFragments(String name) {
    LanceJudge table =
        LanceJudge.of(folder.resolve(name + ".lance")).create("2.1", Batches.sample(0, 10));
    IntStream.range(1, 4).forEach(batch -> table.append(Batches.sample(10L * batch, 10)));
    return table;
  }
}
