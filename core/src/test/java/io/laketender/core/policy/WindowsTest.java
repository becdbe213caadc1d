package io.laketender.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowsTest {
  /** 2026-03-02 is a Monday. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          22:00-06:00           | 2026-03-02T21:59 | false
          22:00-06:00           | 2026-03-02T22:00 | true
          22-6                  | 2026-03-02T05:59 | true
          22:00 – 06:00         | 2026-03-02T06:00 | false
          Mon-Fri 22:00-06:00   | 2026-03-02T01:00 | false
          Mon-Fri 22:00-06:00   | 2026-03-07T01:00 | true
          Sunday 23:00-01:00    | 2026-03-02T00:30 | true
          sat-mon               | 2026-03-02T23:59 | true
          sat-mon               | 2026-03-03T00:00 | false
          Wed, 9:30-24:00       | 2026-03-03T09:30 | true
          """)
  void holdsTheHoursThatWereTyped(String text, LocalDateTime time, boolean open) {
    assertThat(Windows.parse(text).contain(time)).isEqualTo(open);
    assertThat(Windows.parse(Windows.parse(text).toString())).isEqualTo(Windows.parse(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|expected",
        "25-3|no time of day",
        "nights|no day",
        "3-3|ends when it starts",
        "10pm-6am|expected"
      })
  void refusesTheRest(String text, String cause) {
    assertThatThrownBy(() -> Windows.parse(text)).hasMessageContaining(cause);
  }
}
