package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lance.Dataset;

/** The retention keys of Lance 15, on edited manifests, since no such Lance is at hand. */
class RetentionPolicyTest {
  private static final String PREFIX = "lance.auto_cleanup.";

  @TempDir Path folder;
  private Path table;
  private LanceJudge lance;

  @BeforeEach
  void fourVersions() {
    table = folder.resolve("events.lance");
    lance = Tables.withFragments(table, 10, 10, 10, 10);
  }

  @Test
  void removeAllIsTheStoredAge() {
    store("policy", "{\"rules\":[{\"type\":\"remove_all\",\"older_than\":\"90days\"}]}");

    assertThat(inDays(89).cleanup(table).expired()).isEmpty();
    assertThat(inDays(91).cleanup(table).expired()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          policy | {"rules":[{"type":"keep_one","per_interval":"100years","older_than":"2days"}]}
          keep_one.per_interval | 100years
          """)
  void keepOneThinsOldVersionsAndRemovesNoSample(String key, String value) {
    store(key, value);
    assertThat(inDays(30).cleanup(table).expired()).as("while the table is idle").isEmpty();
    inDays(30).configure(table, Map.of("owner", "search"));

    inDays(400).cleanup(table);

    assertThat(lance.versions()).containsExactly(4L, 5L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          keep_monthly | 12 | is unknown
          keep_one.older_than | 3days | means nothing without
          policy | keep_last | expected {"rules"
          policy | {"rules":[]} | has no rule
          policy | {"rules":[{"type":"keep_all","older_than":"1d"}]} | is unknown
          policy | {"rules":[{"type":"remove_all","older_than":"1d","except":"x"}]} | is unknown
          policy | {"rules":[{"type":"remove_all","older_than":"1d"}],"hold":"x"} | expected {"rules"
          policy | {"rules":[{"type":"keep_one","per_interval":"1h","older_than":"1d"}]} | from 2 days on
          """)
  void whatIsNotUnderstoodStopsEveryCleanup(String key, String value, String problem) {
    store(key, value);

    assertThat(Runs.LOCAL.cleanupFailure(table, "older_than=0")).contains(PREFIX + key, problem);
    assertThat(lance.versions()).hasSize(4);
  }

  @Test
  void anUnknownKeyIsNotStoredAndCanBeRemoved() {
    assertThatThrownBy(() -> Runs.LOCAL.configure(table, Map.of(PREFIX + "older_then", "30d")))
        .hasMessageContaining("would stop every cleanup");

    store("older_then", "30d");
    Runs.LOCAL.configure(table, Map.of(), PREFIX + "older_then");
    assertThat(Runs.LOCAL.cleanup(table, "older_than=0").expired()).hasSize(4);
  }

  @Test
  void aPolicyThatIsSetRunsAtItsOwnInterval() {
    String policy = "{ \"rules\": [ {\"older_than\": \"0 s\", \"type\": \"remove_all\"} ] }";

    Runs.LOCAL.configure(table, Map.of(PREFIX + "policy", policy, PREFIX + "policy_interval", "5"));

    assertThat(lance.versions()).containsExactly(4L, 5L);
    assertThat(lance.read(Dataset::getConfig))
        .containsEntry(
            PREFIX + "policy", "{\"rules\":[{\"type\":\"remove_all\",\"older_than\":\"0s\"}]}");
  }

  private void store(String key, String value) {
    Manifests.amendLatest(
        table, manifest -> manifest.addAllConfig(TextEntries.of(Map.of(PREFIX + key, value))));
  }

  private static Runs inDays(int days) {
    return Runs.LOCAL.later(Duration.ofDays(days));
  }
}
