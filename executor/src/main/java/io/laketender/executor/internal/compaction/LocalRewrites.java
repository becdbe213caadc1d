package io.laketender.executor.internal.compaction;

import io.laketender.core.ProgressListener;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.ProgressMeter;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskContext;
import io.laketender.executor.internal.runtime.TaskPool;
import io.laketender.executor.internal.storage.TaskStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Rewrites on this process's own threads. */
final class LocalRewrites implements Rewrites {
  private final Resources resources;
  private final OutputCheck check;
  private final TaskPool pool;
  private final List<TaskStore> stores = new ArrayList<>();
  private final List<Supplier<RewriteResult>> results;
  private int handedOver;

  LocalRewrites(Resources resources, OutputCheck check, List<RewriteTask> tasks, Options options) {
    this.resources = resources;
    this.check = check;
    this.pool = new TaskPool(resources, options, tasks.size());
    long rows = tasks.stream().mapToLong(RewriteTask::liveRows).sum();
    ProgressMeter meter =
        new ProgressMeter(
            resources.events(), tasks.get(0).table(), ProgressListener.Phase.REWRITING, rows);
    meter.advance(0);
    List<Supplier<RewriteResult>> jobs = new ArrayList<>();
    for (RewriteTask task : tasks) {
      TaskStore store = pool.newStore();
      stores.add(store);
      jobs.add(() -> rewrite(task, store, meter.share(task.liveRows())));
    }
    this.results = pool.start(jobs);
  }

  @Override
  public List<Output> next(int count) {
    List<RewriteResult> finished =
        results.subList(handedOver, handedOver + count).stream().map(Supplier::get).toList();
    Interrupts.throwIfInterrupted();
    List<Output> outputs = new ArrayList<>();
    for (RewriteResult result : finished) {
      outputs.add(new Output(result, stores.get(handedOver++).handOver()));
    }
    return outputs;
  }

  private RewriteResult rewrite(RewriteTask task, TaskStore store, LongConsumer progress) {
    TaskContext context =
        pool.context(store, progress).writingTo(check.format().outputFolder(task));
    RewriteResult result = check.passed(check.format().rewrite(task, context), context);
    progress.accept(task.liveRows());
    return result;
  }

  @Override
  public void close() {
    pool.close();
    Deletions.discard(
        resources.store(), stores.stream().flatMap(store -> store.handOver().stream()).toList());
  }
}
