package io.laketender.executor.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.executor.internal.run.Formats;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyFileTest {
  private static final String PLAIN =
      """
      defaults:
        older_than: 14d
        max_run_bytes: 2GB
        windows: [Mon-Fri 22:00-06:00, Sat-Sun]
      targets:
        - location: fake:lake
          exclude: [tmp_*, größe]
          check_rows: true
          tables:
            logs_*: {target_rows: 1M}
      """;

  private static final Policy MEANT =
      new Policy(
          Options.none()
              .with(CommonOptions.OLDER_THAN, Cutoff.age(Duration.ofDays(14)))
              .with(ScheduleOptions.MAX_RUN_BYTES, 2_000_000_000L)
              .withText(ScheduleOptions.WINDOWS, "mon-fri 22:00-06:00,sat-sun"),
          List.of(
              Policy.Target.at("fake:lake")
                  .excluding("tmp_*", "größe")
                  .withOptions(Options.none().with(CommonOptions.CHECK_ROWS, true))
                  .withRule("logs_*", Options.none().with(FakeTable.TARGET_ROWS, 1_000_000))));

  @TempDir Path folder;

  static Stream<byte[]> savedAndTyped() {
    Stream<String> typed =
        Stream.of(
            PLAIN,
            PLAIN.replace("\n", "\r\n"),
            PLAIN.replace("\n", "\r"),
            PLAIN.replace("\n", "  # a note\n"),
            "\uFEFF---\n" + PLAIN.strip(),
            PLAIN
                .replace("14d", "\"2 weeks\"")
                .replace("2GB", "'2 gb'")
                .replace("1M", "1_000_000")
                .replace("true", "Yes"),
            PLAIN
                .replace("14d", "P14D")
                .replace("older_than", "cleanup-older-than")
                .replace("logs_*", "'logs_*'"),
            PLAIN.replace("{target_rows: 1M}", "{<<: {target_rows: 1M}}"));
    return Stream.concat(
        typed.map(text -> text.getBytes(StandardCharsets.UTF_8)),
        Stream.of(
            PLAIN.getBytes(StandardCharsets.UTF_16),
            ("\uFEFF" + PLAIN).getBytes(StandardCharsets.UTF_16LE)));
  }

  @ParameterizedTest
  @MethodSource("savedAndTyped")
  void readsTheSameHoweverItWasSavedOrTyped(byte[] content) throws IOException {
    assertThat(read(content)).isEqualTo(MEANT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          exclude          | exlude                 | line 7: the key exlude is unknown here; the nearest known key is exclude
          target_rows      | target_row             | line 10: the key target_row is unknown here; the nearest known key is target_rows
          defaults         | default                | line 1: the key default is unknown here; the nearest known key is defaults
          14d              | 14 parsecs             | line 2: older_than cannot be '14 parsecs'
          14d              | ``                     | line 2: older_than has no value
          max_run_bytes    | older_than             | line 3: older_than is given twice
          check_rows: true | shard: 1/2             | line 8: shard applies to a whole run
          check_rows       | dry_run                | line 8: dry_run belongs to one call
          logs_*           | *_logs                 | put a glob that starts with * in quotes
          location         | exclude                | line 7: exclude is given twice
          `  older`        | `	older`               | line 2: this is not YAML
          fake:lake        | ${LAKE}                | line 6: variables are not expanded
          fake:lake        | {env: UNSET}           | line 6: the variable UNSET is not set
          """)
  void aRefusalNamesTheLineAndTheCause(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(PLAIN.replace(right, wrong).getBytes(StandardCharsets.UTF_8)))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesAnotherEncodingRatherThanMisreadAGlob() {
    assertThatThrownBy(() -> read(PLAIN.getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("is not UTF-8");
  }

  @Test
  void takesSecretsFromVariablesAndFilesAndNeverShowsThem() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "hunter2\n");
    String storage =
        PLAIN
            + "    storage: {region: eu, id: {env: KEY_ID}, key: {file: '%s'}}\n".formatted(secret);

    Policy policy = read(storage.getBytes(StandardCharsets.UTF_8));

    assertThat(policy.targets().get(0).storage())
        .isEqualTo(Map.of("region", "eu", "id", "AKIA", "key", "hunter2"));
    assertThat(policy.toString()).doesNotContain("hunter2", "AKIA");
    assertThatThrownBy(
            () ->
                read((PLAIN + "    storage: {key: hunter2: [\n").getBytes(StandardCharsets.UTF_8)))
        .hasMessageContaining("not YAML")
        .hasMessageNotContaining("hunter2");
  }

  private Policy read(byte[] content) throws IOException {
    Path file = Files.write(folder.resolve("policy.yaml"), content);
    return new PolicyFile(file, new Formats(List.of(new FakeLake())), Map.of("KEY_ID", "AKIA"))
        .read();
  }
}
