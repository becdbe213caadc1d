package io.laketender.format.parquet.internal.source;

import io.laketender.core.format.RewriteContext;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes many small reads, with enough in flight to hide a remote store's latency. */
public final class Reads {
  private static final int LOCAL_LANES = 16;

  private Reads() {}

  /** For reads that also take work to parse, so that idle workers help even on local disk. */
  public static <T, R> List<R> inParallel(
      RewriteContext context, List<T> items, Function<T, R> read) {
    return context.store().parallelism() > 1
        ? all(context, items, read)
        : inLanes(items, read, LOCAL_LANES, context.workers()::run);
  }

  public static <T, R> List<R> all(RewriteContext context, List<T> items, Function<T, R> read) {
    int lanes = context.store().parallelism();
    if (lanes == 1 || items.size() == 1) {
      return items.stream().map(read).toList();
    }
    return inLanes(items, read, lanes, jobs -> runAndWait(jobs, context.io()));
  }

  private static <T, R> List<R> inLanes(
      List<T> items, Function<T, R> read, int lanes, Consumer<List<Runnable>> runner) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    AtomicInteger next = new AtomicInteger();
    Runnable lane =
        () -> {
          try {
            for (int index = next.getAndIncrement();
                index < items.size();
                index = next.getAndIncrement()) {
              results.set(index, read.apply(items.get(index)));
            }
          } finally {
            next.set(items.size());
          }
        };
    runner.accept(Collections.nCopies(Math.min(lanes, items.size()), lane));
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  private static void runAndWait(List<Runnable> jobs, Executor executor) {
    try {
      CompletableFuture.allOf(
              jobs.stream()
                  .map(job -> CompletableFuture.runAsync(job, executor))
                  .toArray(CompletableFuture[]::new))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }
}
