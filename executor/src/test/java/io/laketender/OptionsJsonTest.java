package io.laketender;

import static io.laketender.core.option.CommonOptions.DRY_RUN;
import static io.laketender.core.option.CommonOptions.OLDER_THAN;
import static io.laketender.core.option.CommonOptions.STRATEGY;
import static io.laketender.core.option.CommonOptions.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Strategy;
import io.laketender.executor.fake.FakeTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsJsonTest {
  private static final List<Option<?>> FORMAT_OPTIONS = List.of(FakeTable.TARGET_ROWS);

  @Property(seed = "20260101", tries = 200)
  void roundTrips(
      @ForAll String table,
      @ForAll Strategy strategy,
      @ForAll int seconds,
      @ForAll boolean dryRun) {
    Options options =
        Options.none()
            .with(TABLE, table)
            .with(STRATEGY, strategy)
            .with(
                OLDER_THAN,
                seconds < 0
                    ? Cutoff.at(Instant.ofEpochSecond(-(long) seconds))
                    : Cutoff.age(Duration.ofSeconds(seconds)))
            .with(DRY_RUN, dryRun)
            .with(FakeTable.TARGET_ROWS, Long.MAX_VALUE);

    assertThat(OptionsJson.read(OptionsJson.write(options), FORMAT_OPTIONS)).isEqualTo(options);
  }

  @Test
  void readsNumbersBooleansAndNull() {
    Options options =
        OptionsJson.read(
            "{\"target_rows\": 1e3, \"dry_run\": true, \"table\": null}", FORMAT_OPTIONS);

    assertThat(OptionsJson.write(options))
        .isEqualTo("{\"dry_run\":\"true\",\"target_rows\":\"1000\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|must be one object",
        "[]|must be one object",
        "{} {}|must be one object",
        "{\"table\":|not valid JSON",
        "{\"table\":\"a\",\"table\":\"b\"}|Duplicate field",
        "{\"table\":[]}|table must be text",
        "{\"tabel\":1}|no option 'tabel'",
        "{\"num_threads\":0}|num_threads cannot be '0'"
      })
  void refusesBadInputByName(String json, String message) {
    assertThatThrownBy(() -> OptionsJson.read(json, FORMAT_OPTIONS))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining(message);
  }
}
