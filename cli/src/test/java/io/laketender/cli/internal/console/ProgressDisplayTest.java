package io.laketender.cli.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.ProgressListener.Phase;
import io.laketender.core.ProgressListener.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
  private final StringWriter err = new StringWriter();
  private long nanoTime;

  @Test
  void aTerminalGetsABarWithRateAndTimeLeftThatIsErasedAtTheEnd() {
    ProgressDisplay display = display(true);
    report(display, 0, 0);
    report(display, 2, 5_000);
    assertThat(err.toString())
        .contains("rewriting events ▕████████        ▏ 50%, 2,500 rows/s, 2.0 s left")
        .doesNotContain("\n");

    report(display, 4, 10_000);
    assertThat(err.toString()).endsWith("\r\u001b[K");
  }

  @Test
  void aLogGetsALineEveryTenSeconds() {
    ProgressDisplay display = display(false);
    for (int second = 0; second <= 25; second++) {
      report(display, second, second * 100);
    }
    assertThat(err.toString().lines())
        .containsExactly(
            "rewriting events: 10%, 100 rows/s, 1 min 30 s left",
            "rewriting events: 20%, 100 rows/s, 1 min 20 s left");
  }

  private ProgressDisplay display(boolean terminal) {
    Console console =
        new Console(new PrintWriter(Writer.nullWriter()), new PrintWriter(err), false, terminal);
    return new ProgressDisplay(console, () -> nanoTime);
  }

  private void report(ProgressDisplay display, int second, long done) {
    nanoTime = TimeUnit.SECONDS.toNanos(second);
    display.onProgress(new Progress("events", Phase.REWRITING, done, 10_000));
  }
}
