package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import io.laketender.core.option.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** Holds the deployment examples, and the manual's policy, to the code. */
class DeployExamplesTest {
  private static final Path EXAMPLES = Manual.PROJECT.resolve("examples/deploy");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"cronjob.yaml", "deployment.yaml", "laketender.service"})
  void eachCommandLineIsValid(String file) throws IOException {
    String line = found(file, "(?:args: |ExecStart=\\S+ )(.*)").get(0);
    String[] arguments =
        line.startsWith("[") ? new Yaml().loadAs(line, String[].class) : line.split(" ");

    assertThat(
            new Cli(Console.system())
                .commandLine()
                .parseArgs(arguments)
                .subcommand()
                .hasMatchedOption("--policy"))
        .isTrue();
  }

  @Test
  void theAlertsUseDocumentedMetrics() throws IOException {
    assertThat(Manual.page("monitoring.md"))
        .content()
        .contains(found("alerts.yaml", "(laketender_\\w+)"));
  }

  @Test
  void thePoliciesAreValid() throws IOException {
    String shown =
        Files.readString(Manual.page("fleet.md"))
            .replaceAll("(?s).*```yaml\n(.*?)```.*", "$1")
            .replaceAll("\\{(env|file): .*}", "secret");

    try (Laketender tender = Laketender.builder().build()) {
      for (Path policy :
          List.of(
              EXAMPLES.resolve("policy.yaml"),
              Files.writeString(folder.resolve("shown.yaml"), shown))) {
        // A watcher reads its policy at once, and opens nothing until it is polled.
        assertThat(tender.fleet(policy).watcher(Options.none()).stalledFor()).isZero();
      }
    }
  }

  private static List<String> found(String file, String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(EXAMPLES.resolve(file)))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
