package io.laketender.format.lance.internal.page;

import io.laketender.format.lance.internal.bytes.Sink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** What the encoders of one file share: idle threads, and page-sized buffers that serve again. */
public final class EncoderResources {
  private final Consumer<List<Runnable>> threads;
  private final List<Sink> spare = new ArrayList<>();

  /** {@code threads} runs jobs, side by side if it can, and waits for them. */
  public EncoderResources(Consumer<List<Runnable>> threads) {
    this.threads = threads;
  }

  public static EncoderResources onOneThread() {
    return new EncoderResources(jobs -> jobs.forEach(Runnable::run));
  }

  public Lease newLease() {
    return new Lease();
  }

  /** Passes the buffers that are not lent on to other files. */
  public synchronized void release() {
    spare.forEach(Sink::release);
    spare.clear();
  }

  /** The smallest spare buffer that fits, or else the largest, so that few grow large. */
  private synchronized Sink take(long bytes) {
    if (spare.isEmpty()) {
      return new Sink();
    }
    int index = 0;
    while (index < spare.size() - 1 && spare.get(index).capacity() < bytes) {
      index++;
    }
    return spare.remove(index);
  }

  private synchronized void putBack(List<Sink> buffers) {
    spare.addAll(buffers);
    spare.sort(Comparator.comparingInt(Sink::capacity));
  }

  /** One encoder's use of the resources. */
  public final class Lease {
    private final List<Sink> borrowed = new ArrayList<>();

    private Lease() {}

    /** An empty buffer with room for some bytes, which is the caller's until {@link #clear}. */
    public Sink borrow(long bytes) {
      Sink sink = take(bytes);
      sink.clearFor(bytes);
      borrowed.add(sink);
      return sink;
    }

    public void inParallel(List<Runnable> jobs) {
      threads.accept(jobs);
    }

    public void clear() {
      putBack(borrowed);
      borrowed.clear();
    }
  }
}
