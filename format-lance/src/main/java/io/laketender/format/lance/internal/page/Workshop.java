package io.laketender.format.lance.internal.page;

import io.laketender.format.lance.internal.bytes.Sink;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** What the encoders of one file share: idle threads, and page-sized buffers that serve again. */
public final class Workshop {
  private final Consumer<List<Runnable>> threads;
  private final Deque<Sink> spare = new ConcurrentLinkedDeque<>();

  /** {@code threads} runs jobs, side by side if it can, and waits for them. */
  public Workshop(Consumer<List<Runnable>> threads) {
    this.threads = threads;
  }

  public static Workshop onOneThread() {
    return new Workshop(jobs -> jobs.forEach(Runnable::run));
  }

  public Bench newBench() {
    return new Bench();
  }

  /** One encoder's use of the workshop. */
  public final class Bench {
    private final List<Sink> borrowed = new ArrayList<>();

    private Bench() {}

    /** An empty buffer, which is the caller's until {@link #clear}. */
    public Sink borrow() {
      Sink sink = Objects.requireNonNullElseGet(spare.poll(), Sink::new);
      sink.resize(0);
      borrowed.add(sink);
      return sink;
    }

    public void inParallel(List<Runnable> jobs) {
      threads.accept(jobs);
    }

    public void clear() {
      // The first borrowed comes out first again, so each buffer tends to keep its use and size.
      while (!borrowed.isEmpty()) {
        spare.push(borrowed.remove(borrowed.size() - 1));
      }
    }
  }
}
