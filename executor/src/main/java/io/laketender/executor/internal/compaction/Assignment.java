package io.laketender.executor.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.table.Distributable;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.planfile.Envelope;
import io.laketender.executor.internal.planfile.Messages;
import io.laketender.executor.internal.proto.StoredAssignment;
import io.laketender.executor.internal.proto.StoredFile;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskContext;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.List;

/** A task with all else that a cluster's worker is told. */
public final class Assignment {
  private final String format;
  private final RewriteTask task;
  private final boolean checkRows;
  private final JobMark mark;

  Assignment(String format, RewriteTask task, boolean checkRows, JobMark mark) {
    this.format = format;
    this.task = task;
    this.checkRows = checkRows;
    this.mark = mark;
  }

  public static Assignment read(byte[] bytes) {
    return Envelope.open(
        "the assignment",
        bytes,
        StoredFile.ContentCase.ASSIGNMENT,
        file -> {
          StoredAssignment stored = file.getAssignment();
          return new Assignment(
              stored.getFormat(),
              Messages.decode(stored.getTask()),
              stored.getCheckRows(),
              new JobMark(stored.getJob()));
        });
  }

  byte[] toBytes() {
    return Envelope.seal(
        StoredFile.newBuilder()
            .setAssignment(
                StoredAssignment.newBuilder()
                    .setFormat(format)
                    .setTask(Messages.encode(task))
                    .setCheckRows(checkRows)
                    .setJob(mark.job())));
  }

  /**
   * Rewrites and checks the task. A failure leaves the finished files to the process that planned
   * it, so that one limit holds for all deletes.
   */
  public RewriteResult execute(Resources resources, List<TableFormat> formats, Options options) {
    FileFormat files = formatAmong(formats);
    OutputCheck check = new OutputCheck(files, checkRows);
    try (TaskPool pool = new TaskPool(resources, options, 1)) {
      TaskContext context =
          pool.context(pool.newStore(), rows -> {})
              .writingTo(files.outputFolder(task))
              .marking(mark.newAttempt());
      return pool.map(List.of(task), only -> check.passed(files.rewrite(only, context), context))
          .get(0);
    } catch (RuntimeException e) {
      throw Failures.explain(task.table(), e);
    }
  }

  private FileFormat formatAmong(List<TableFormat> formats) {
    return formats.stream()
        .filter(Distributable.class::isInstance)
        .map(each -> ((Distributable) each).workerFileFormat())
        .filter(known -> known.name().equals(format))
        .findFirst()
        .orElseThrow(
            () ->
                new LaketenderException(
                    "%s: this worker lacks the format %s; add its module"
                        .formatted(task.table(), format)));
  }
}
