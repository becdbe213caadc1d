package io.laketender.cli.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HumanizeTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0 B",
    "999, 999 B",
    "1000, 1.0 kB",
    "84120000, 84.1 MB",
    "596000000, 596 MB",
    "999999999, 1.0 GB",
    "9223372036854775807, 9.2 EB"
  })
  void sizesHaveAtMostThreeDigits(long bytes, String expected) {
    assertThat(Humanize.bytes(bytes)).isEqualTo(expected);
  }

  @Test
  void idsAreJoinedIntoRunsAndLongListsCutShort() {
    assertThat(Humanize.ranges(List.of(0L, 1L, 2L, 7L, 9L, 10L))).isEqualTo("0-2, 7, 9-10");
    assertThat(Humanize.ranges(LongStream.range(0, 10).map(id -> id * 2).boxed().toList()))
        .isEqualTo("0, 2, 4, 6, 8, 10 and 4 more");
  }

  @Test
  void aNameCannotBreakALineOrCommandTheTerminal() {
    assertThat(Humanize.printable("café\r\n\u001b[2J")).isEqualTo("café [2J");
  }
}
