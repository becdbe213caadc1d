package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.lance.Ref;

/** Runs each block of commands on fresh tables, with local folders for its buckets and paths. */
class ShellExamplesTest {
  private static final List<Path> PAGES =
      List.of(
          Manual.page("../README.md"),
          Manual.page("commands.md"),
          Manual.page("history.md"),
          Manual.page("lance.md"),
          Manual.page("monitoring.md"),
          Manual.page("operations.md"),
          Manual.RELEASED.resolve("commands-to-run.md"));

  /** One runs until it is stopped and the other takes seconds; each has a test of its own. */
  private static final Set<String> NOT_RUN = Set.of("watch", "demo");

  @TempDir Path folder;

  static List<List<List<String>>> blocks() throws IOException {
    List<List<List<String>>> blocks = new ArrayList<>();
    for (Path page : PAGES) {
      for (Markdown block : Markdown.of(page).blocks("sh")) {
        blocks.add(block.commands().stream().filter(it -> !NOT_RUN.contains(it.get(0))).toList());
      }
    }
    return blocks.stream().filter(block -> !block.isEmpty()).distinct().toList();
  }

  @ParameterizedTest
  @MethodSource("blocks")
  void everyCommandSucceeds(List<List<String>> block) throws IOException {
    LanceJudge events =
        LanceJudge.of(folder.resolve("events.lance"))
            .create("2.1", Batches.sample(0, 100))
            .append(Batches.sample(100, 100))
            .change(table -> table.createBranch("dev", Ref.ofMain(2)).close());
    List<List<Object>> rows = events.scan();
    Files.createDirectory(folder.resolve("scratch"));
    TestLake lake = LakeCase.named("merge_small_appends").load(CatalogKind.SQLITE, folder);
    lake.execute("UPDATE ducklake_table SET table_name = 'cars'");

    for (List<String> command : block) {
      String[] arguments = command.stream().map(word -> local(word, lake)).toArray(String[]::new);
      assertThat(arguments).noneMatch(word -> word.contains("://"));
      StringWriter output = new StringWriter();
      PrintWriter both = new PrintWriter(output, true);

      int exitCode = new Cli(new Console(both, both, false, false)).run(arguments);

      assertThat(exitCode)
          .as("%s%n%s", command, output)
          .isEqualTo(command.contains("--check") ? 3 : 0);
    }
    assertThat(events.scan()).isEqualTo(rows);
  }

  private String local(String word, TestLake lake) {
    if (word.startsWith("ducklake:") || word.endsWith(".ducklake")) {
      return lake.target();
    }
    String path = word.replaceFirst("^(s3://bucket/lancedb|s3://bucket|/data/lancedb|/mnt)/?", "");
    boolean isPath = !path.equals(word) || word.matches(".*\\.(lance|html)");
    return isPath ? folder.resolve(path).toString() : word;
  }
}
