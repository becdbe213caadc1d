package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import io.laketender.table.ducklake.internal.catalog.StoredOptions;
import io.laketender.table.lance.internal.layout.TableConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Holds the manual to the code. */
class ManualTest {
  private final CommandLine laketender = new Cli(Console.system()).commandLine();

  static List<Path> pages() throws IOException {
    try (Stream<Path> files =
        Stream.of(Files.list(Manual.PAGES), Files.list(Manual.PROJECT), Files.list(Manual.RELEASED))
            .flatMap(folder -> folder)) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }

  @Test
  void theOptionsPageHasEveryFlagAsTheCodeDeclaresIt() throws IOException {
    Path page = Manual.page("options.md");
    String text = Files.readString(page);
    String expected =
        text.substring(0, text.indexOf("-->\n") + 4) + new FlagTables(laketender).markdown();
    if (System.getProperty("docs.update") != null) {
      Files.writeString(page, expected);
    }
    assertThat(page)
        .as("out of date; run this test with -Ddocs.update")
        .content()
        .isEqualTo(expected);
  }

  @Test
  void theCommandsPageHasEveryCommand() {
    assertThat(Manual.page("commands.md"))
        .content()
        .contains(FlagTables.leaves(laketender).map(it -> "`" + FlagTables.nameOf(it)).toList());
  }

  @Test
  void theFormatsPagesHaveEveryConfigKey() throws IOException {
    String lance = Files.readString(Manual.page("lance.md"));
    for (String key : TableConfig.keys()) {
      assertThat(lance).contains(key.replaceFirst("^lance\\.\\w+\\.", "`"));
    }
    assertThat(Manual.page("ducklake.md"))
        .content()
        .contains(StoredOptions.ALL.stream().map(option -> "`" + option + "`").toList());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyExampleIsAValidCommandLine(Path page) throws IOException {
    for (List<String> example : Markdown.of(page).commands()) {
      assertThatCode(() -> laketender.parseArgs(example.toArray(String[]::new)))
          .as("%s", example)
          .doesNotThrowAnyException();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkWithinTheProjectLeadsSomewhere(Path page) throws IOException {
    assertThat(Markdown.of(page).localLinks())
        .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
  }
}
