package io.laketender.executor.internal.compaction;

import static java.util.stream.Collectors.toSet;

import io.laketender.core.Cluster;
import io.laketender.core.LaketenderException;
import io.laketender.core.ProgressListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.ManifestStore;
import io.laketender.executor.internal.concurrent.Interrupts;
import io.laketender.executor.internal.planfile.Envelope;
import io.laketender.executor.internal.planfile.Messages;
import io.laketender.executor.internal.proto.StoredFile;
import io.laketender.executor.internal.runtime.Deletions;
import io.laketender.executor.internal.runtime.ProgressMeter;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Rewrites on a cluster. One attempt at each task is kept, and all others are swept up. */
final class ClusterRewrites implements Rewrites {

  private final Resources resources;
  private final List<RewriteTask> tasks;
  private final Set<Location> folders;
  private final ResultCommit admission;
  private final ProgressMeter meter;
  private final JobMark mark = JobMark.fresh();
  private final Set<String> keptAttempts = new HashSet<>();
  private final Cluster.Job job;
  private int answered;

  ClusterRewrites(
      Cluster cluster,
      Resources resources,
      ManifestStore history,
      List<RewriteTask> tasks,
      Options options) {
    this.resources = resources;
    this.tasks = tasks;
    folders = tasks.stream().map(history.fileFormat()::outputFolder).collect(toSet());
    // The workers compare the rows; doing so again would pull them all through this process.
    admission = new ResultCommit(resources, history, options.without(CommonOptions.CHECK_ROWS));
    Settings settings = resources.settings();
    String table = tasks.get(0).table();
    long rows = tasks.stream().mapToLong(RewriteTask::liveRows).sum();
    meter = new ProgressMeter(resources.events(), table, ProgressListener.Phase.REWRITING, rows);
    meter.advance(0);
    boolean checkRows = options.isOn(CommonOptions.CHECK_ROWS);
    List<byte[]> assignments =
        tasks.stream()
            .map(
                task ->
                    new Assignment(history.fileFormat().name(), task, checkRows, mark).toBytes())
            .toList();
    job =
        cluster.start(
            new Cluster.Work(table, assignments, resources.storage(), settings.memoryLimit()));
  }

  @Override
  public List<Output> next(int count) {
    List<RewriteResult> results = new ArrayList<>();
    while (results.size() < count) {
      results.add(answer(answered++));
    }
    List<Output> outputs =
        admission.admitted(results).stream()
            .map(result -> new Output(result, ResultCommit.files(result).toList()))
            .toList();
    Interrupts.throwIfInterrupted();
    outputs.stream()
        .flatMap(output -> output.files().stream())
        .forEach(file -> mark.attemptOf(file).ifPresent(keptAttempts::add));
    return outputs;
  }

  @Override
  public void close() {
    Interrupts.despiteEarlierInterrupt(
        () -> {
          job.close();
          folders.forEach(this::removeStrays);
        });
  }

  private RewriteResult answer(int index) {
    RewriteTask task = tasks.get(index);
    RewriteResult result =
        Envelope.open(
            "a worker's answer",
            job.await(index),
            StoredFile.ContentCase.RESULT,
            file -> Messages.decode(file.getResult()));
    if (!result.task().equals(task)) {
      throw new LaketenderException(
          task.table() + ": the cluster answered for another task; please report this");
    }
    meter.advance(task.liveRows());
    return result;
  }

  private void removeStrays(Location folder) {
    List<Location> strays;
    try (Stream<ObjectInfo> files = resources.store().list(folder)) {
      strays = files.map(ObjectInfo::location).filter(this::isStray).toList();
    }
    if (!strays.isEmpty()) {

      Deletions.discard(resources.store(), strays);
    }
  }

  private boolean isStray(Location file) {
    return mark.attemptOf(file).filter(attempt -> !keptAttempts.contains(attempt)).isPresent();
  }
}
