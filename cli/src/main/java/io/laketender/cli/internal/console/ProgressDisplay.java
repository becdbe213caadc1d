package io.laketender.cli.internal.console;

import io.laketender.core.ProgressListener;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;

/** Progress on stderr: a bar on a terminal, and an occasional line elsewhere. */
public final class ProgressDisplay implements ProgressListener, AutoCloseable {
  private static final Duration BETWEEN_REDRAWS = Duration.ofMillis(100);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);
  private static final int BAR_WIDTH = 16;
  private static final int NAME_WIDTH = 16;
  private static final String ERASE_LINE = "\r\u001b[K";
  // A line that wraps could not be redrawn, so wrapping is off while it is written.
  private static final String WRAP_OFF = "\u001b[?7l";
  private static final String WRAP_ON = "\u001b[?7h";

  private final Console console;
  private final LongSupplier nanoTime;
  private final Map<Stage, Start> starts = new HashMap<>();
  private long lastShown;
  private boolean barVisible;

  public ProgressDisplay(Console console, LongSupplier nanoTime) {
    this.console = console;
    this.nanoTime = nanoTime;
    this.lastShown = nanoTime.getAsLong();
  }

  private record Stage(String table, Phase phase) {}

  private record Start(long nanoTime, long done) {}

  @Override
  public synchronized void onProgress(Progress progress) {
    long now = nanoTime.getAsLong();
    Stage stage = new Stage(progress.table(), progress.phase());
    if (progress.done() >= progress.total()) {
      starts.remove(stage);
      close();
      return;
    }
    Start start = starts.computeIfAbsent(stage, first -> new Start(now, progress.done()));
    long pause = (console.animated() ? BETWEEN_REDRAWS : BETWEEN_LINES).toNanos();
    if (now - lastShown >= pause && now - start.nanoTime() >= pause) {
      lastShown = now;
      show(progress, pace(progress, start, now));
    }
  }

  /** Takes the bar off the screen. */
  @Override
  public synchronized void close() {
    if (barVisible) {
      console.err().print(ERASE_LINE);
      console.err().flush();
      barVisible = false;
    }
  }

  private void show(Progress progress, String pace) {
    String verb = progress.phase().name().toLowerCase(Locale.ROOT);
    String name = Humanize.printable(progress.table());
    long percent = (long) (100.0 * progress.done() / progress.total());
    if (!console.animated()) {
      console.err().println(verb + " " + name + ": " + percent + "%" + pace);
      return;
    }
    String bar = Grid.bar(progress.done(), progress.total(), BAR_WIDTH);
    String track = bar + " ".repeat(BAR_WIDTH - bar.length());
    String line = verb + " " + shorten(name) + " ▕" + track + "▏ " + percent + "%" + pace;
    console.err().print(ERASE_LINE + WRAP_OFF + line + WRAP_ON);
    console.err().flush();
    barVisible = true;
  }

  private static String pace(Progress progress, Start start, long now) {
    long done = progress.done() - start.done();
    if (done <= 0 || now <= start.nanoTime()) {
      return "";
    }
    double perSecond = done * 1e9 / (now - start.nanoTime());
    Duration left =
        Duration.ofMillis((long) (1000 * ((progress.total() - progress.done()) / perSecond)));
    String unit = progress.phase() == Phase.REWRITING ? "rows" : "files";
    return ", %s %s/s, %s left"
        .formatted(Humanize.number(Math.round(perSecond)), unit, Humanize.duration(left));
  }

  private static String shorten(String name) {
    return name.length() <= NAME_WIDTH
        ? name
        : "…" + name.substring(name.length() - NAME_WIDTH + 1);
  }
}
