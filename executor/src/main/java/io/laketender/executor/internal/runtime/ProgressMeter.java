package io.laketender.executor.internal.runtime;

import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunEvent;
import io.laketender.executor.internal.event.Events;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Tells how far one phase has come. The figure never falls, nor passes the total. */
public final class ProgressMeter {
  private final Events events;
  private final String table;
  private final ProgressListener.Phase phase;
  private final long total;
  private long done;

  public ProgressMeter(Events events, String table, ProgressListener.Phase phase, long total) {
    this.events = events;
    this.table = table;
    this.phase = phase;
    this.total = total;
  }

  public synchronized void advance(long units) {
    done += units;
    ProgressListener.Progress progress = new ProgressListener.Progress(table, phase, done, total);
    events.emit(origin -> new RunEvent.Progressed(origin, progress));
  }

  /** A part of the total that counts no more than {@code size}, even if its work is done twice. */
  public LongConsumer share(long size) {
    AtomicLong left = new AtomicLong(size);
    return units -> {
      long counted = Math.min(units, left.getAndUpdate(before -> Math.max(0, before - units)));
      if (counted > 0) {
        advance(counted);
      }
    };
  }
}
