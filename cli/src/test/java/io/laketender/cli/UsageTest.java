package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  @TempDir Path folder;

  static Set<String> commands() {
    return new Cli(Console.system()).commandLine().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandHasHelp(String command) {
    assertThat(laketender(command, "--help").succeeds().out())
        .startsWith("Usage: laketender " + command)
        .isEqualTo(laketender("help", command).succeeds().out());
  }

  @Test
  void withoutArgumentsItListsTheCommands() {
    assertThat(laketender().exitsWith(2).err()).contains(commands());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          compakt t.lance                                | did you mean compact?
          compact                                        | TARGET
          compact t.lance --dry-rn                       | did you mean --dry-run?
          compact t.lance --max_source_rows=5            | did you mean --max-source-rows?
          compact t.lance --materialize-deletions false  | did you mean --materialize-deletions=false?
          cleanup t.lance --older-than 7 days            | in quotes
          cleanup t.lance --cleanup-older-than 7         | it needs a unit
          compact t.lance --older-than 7d                | unknown option '--older-than'
          cleanup t.lance --older-than 7                 | --older-than cannot be '7': it needs a unit
          optimize t.lance --cleanup-older-than 1/2/2024 | year, month and day
          compact t.lance --num-threads 0                | --num-threads cannot be '0'
          compact t.lance --target-rows-per-fragment lots | --target-rows-per-fragment cannot be
          compact t.lance --dry-run=perhaps              | expected true or false
          compact t.lance --memory-limit big             | such as 512MB
          cleanup t.lance --delete-rate-limit 0          | must be at least 1
          compact t.lance --temp-dir no-such-folder      | is not a folder
          """)
  void badUsageIsOneLineAndExitCodeTwo(String line, String reason) {
    Run run = laketender((Object[]) line.split(" ")).failsWith(2, reason);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "compact ducklake:postgres:dbname=lake password=hunter2",
        "compakt ducklake:postgres:password=hunter2",
        "ducklake ducklake:postgres:postgresql://me:hunter2@127.0.0.1/lake",
        "compact t.lance --storage-opton=aws_secret_access_key=hunter2",
        "compact --table --storage-option=aws_secret_access_key=hunter2"
      })
  void aMistypedCommandLineDoesNotRepeatItsSecrets(String line) {
    assertThat(laketender((Object[]) line.split(" ")).failsWith(2, "; ").err())
        .doesNotContain("hunter2");
  }

  @Test
  void aMalformedStorageOptionIsNotRepeated() {
    Run run =
        laketender("inspect", folder, "--storage-option", "hunter2").failsWith(2, "KEY=VALUE");
    assertThat(run.err()).doesNotContain("hunter2");
  }

  @Test
  void aPathWithoutATableIsNamedAndLeftAlone() throws IOException {
    Path missing = folder.resolve("missing.lance");
    laketender("optimize", missing).failsWith(1, missing.toString());
    laketender("optimize", folder).failsWith(1, folder.toString());
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    laketender("optimize", folder).failsWith(1, folder.toString());
    laketender("optimize", notes).failsWith(1, notes.toString(), "ducklake:");
    assertThat(Disk.files(folder)).containsOnlyKeys(notes);
  }

  @Test
  void withJsonAFailureIsADocumentToo() {
    Run run = laketender("compact", folder, "--json").exitsWith(1);
    assertThat(run.json().requiredAt("/failures/0/error").asText()).contains(folder.toString());
  }

  @Test
  void verboseAddsTheStackTrace() {
    assertThat(laketender("compact", folder, "--verbose").exitsWith(1).err())
        .contains("\tat io.laketender.");
  }
}
