package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Holds the manual to the code. */
class ManualTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("^(?:\\$ )?(?:bin/)?laketender ([^#|>\\n]*)", Pattern.MULTILINE);
  private static final Pattern SHELL_WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(?:#[^)]*)?\\)");

  private final CommandLine laketender = new Cli(Console.system()).commandLine();

  static List<Path> pages() throws IOException {
    try (Stream<Path> files = Stream.concat(Files.list(Path.of(".")), Files.list(Path.of("..")))) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }

  @Test
  void theOptionsPageHasEveryFlagAsTheCodeDeclaresIt() throws IOException {
    Path page = Path.of("options.md");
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
    assertThat(Path.of("commands.md"))
        .content()
        .contains(FlagTables.leaves(laketender).map(it -> "`" + FlagTables.nameOf(it)).toList());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyExampleIsAValidCommandLine(Path page) throws IOException {
    for (String example : matches(EXAMPLE, 1, Files.readString(page).replace("\\\n", " "))) {
      String[] arguments =
          matches(SHELL_WORD, 0, example).stream()
              .map(word -> word.replaceAll("['\"]", ""))
              .toArray(String[]::new);
      assertThatCode(() -> laketender.parseArgs(arguments)).as(example).doesNotThrowAnyException();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkWithinTheProjectLeadsSomewhere(Path page) throws IOException {
    assertThat(matches(LOCAL_LINK, 1, Files.readString(page)))
        .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
  }

  private static List<String> matches(Pattern pattern, int group, String text) {
    return pattern.matcher(text).results().map(match -> match.group(group)).toList();
  }
}
