package io.laketender.executor.internal.runtime;

import io.laketender.core.ProgressListener;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Tells the listener how far one phase has come. The figure never falls, nor passes the total. */
public final class ProgressMeter {
  private final ProgressListener listener;
  private final String table;
  private final ProgressListener.Phase phase;
  private final long total;
  private long done;

  public ProgressMeter(
      ProgressListener listener, String table, ProgressListener.Phase phase, long total) {
    this.listener = listener;
    this.table = table;
    this.phase = phase;
    this.total = total;
  }

  public synchronized void advance(long units) {
    done += units;
    listener.onProgress(new ProgressListener.Progress(table, phase, done, total));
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
