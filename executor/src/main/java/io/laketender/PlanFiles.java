package io.laketender;

import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.executor.internal.planfile.Envelope;
import io.laketender.executor.internal.planfile.Messages;
import io.laketender.executor.internal.proto.StoredFile;
import io.laketender.executor.internal.proto.StoredPlan;
import java.util.List;

/**
 * Tasks and results as bytes, to pass between the steps of {@link Maintenance#plan}, {@link
 * Maintenance#execute} and {@link Maintenance#commit}. They hold no credential, and every later
 * release reads them.
 */
public final class PlanFiles {
  private PlanFiles() {}

  /** A plan file that holds these tasks: all of a plan's, or one worker's share. */
  public static byte[] toBytes(List<RewriteTask> tasks) {
    StoredPlan.Builder plan = StoredPlan.newBuilder();
    tasks.forEach(task -> plan.addTasks(Messages.encode(task)));
    return Envelope.seal(StoredFile.newBuilder().setPlan(plan));
  }

  /** A result file. */
  public static byte[] toBytes(RewriteResult result) {
    return Envelope.seal(StoredFile.newBuilder().setResult(Messages.encode(result)));
  }

  /**
   * Reads a plan file.
   *
   * @param name what an error calls the file
   * @throws LaketenderException if it is damaged, of another kind, or of a later format version
   */
  public static List<RewriteTask> readTasks(String name, byte[] bytes) {
    return Envelope.open(
        name,
        bytes,
        StoredFile.ContentCase.PLAN,
        file -> file.getPlan().getTasksList().stream().map(Messages::decode).toList());
  }

  /**
   * Reads a result file.
   *
   * @param name what an error calls the file
   * @throws LaketenderException if it is damaged, of another kind, or of a later format version
   */
  public static RewriteResult readResult(String name, byte[] bytes) {
    return Envelope.open(
        name, bytes, StoredFile.ContentCase.RESULT, file -> Messages.decode(file.getResult()));
  }
}
