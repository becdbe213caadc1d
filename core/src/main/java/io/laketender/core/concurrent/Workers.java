package io.laketender.core.concurrent;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Threads that the executor lends to an adapter, which starts none of its own.
 *
 * <p>The calling thread always works too, and never waits for a worker to become free, so calls may
 * nest. After a failure no further job starts. An interrupt of the caller is passed on to the
 * running jobs, and ends the call with a {@link CancellationException}. Either way the call returns
 * only once no job is running, and throws the first failure as it was thrown.
 */
public interface Workers extends Executor {
  /** Runs everything on the calling thread. */
  Workers NONE =
      new Workers() {
        @Override
        public void run(List<Runnable> jobs, int width) {
          new SharedJobs(jobs).finish();
        }

        @Override
        public void execute(Runnable job) {
          job.run();
        }
      };

  /** Starts the jobs in order, at most {@code width} at once, and waits for them. */
  void run(List<Runnable> jobs, int width);

  /** Starts one job in the background, such as a read ahead. It may have to wait for a worker. */
  @Override
  void execute(Runnable job);

  /** Runs the jobs on as many workers as are idle. */
  default void run(List<Runnable> jobs) {
    run(jobs, jobs.size());
  }

  /** Runs a job for each item, at most {@code width} at once, and returns the results in order. */
  default <T, R> List<R> map(List<T> items, int width, Function<T, R> job) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    run(
        IntStream.range(0, items.size())
            .<Runnable>mapToObj(index -> () -> results.set(index, job.apply(items.get(index))))
            .toList(),
        width);
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  /**
   * Prepares jobs 0 to {@code count - 1} side by side, and runs what each returns one at a time, in
   * order, such as to append its bytes to a file. At most {@code width} are being prepared or
   * waiting for their turn, which bounds their memory.
   */
  default void runInOrder(int count, int width, IntFunction<Runnable> prepare) {
    OrderedJobs jobs = new OrderedJobs(count, width);
    run(Collections.nCopies(width, () -> jobs.work(prepare)));
  }
}
