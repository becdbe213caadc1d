package com.example.lines.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.lines.DataFile;
import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteResult.NewFragment;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Copies a task's live lines into one new file. It knows the table from payloads alone. */
final class LinesFileFormat implements FileFormat {
  @Override
  public String name() {
    return "lines";
  }

  @Override
  public RewriteResult rewrite(RewriteTask task, RewriteContext context) {
    FileList sources = FileList.of(task.payload());
    Location root = sources.root();
    Stream<String> rows = sources.liveRows(context.store()).peek(row -> context.advance(1));
    DataFile file = DataFile.write(context.store(), root, context.fileMark(), rows);
    return new RewriteResult(
        task,
        List.of(new NewFragment(file.rows(), file.bytes(), List.of(root.resolve(file.path())))),
        new FileList(root, List.of(file)).toPayload());
  }

  @Override
  public Location outputFolder(RewriteTask task) {
    return FileList.of(task.payload()).root().resolve(DataFile.FOLDER);
  }

  @Override
  public void check(RewriteResult result, RewriteContext context) {
    long rows = FileList.of(result.payload()).liveRows(context.store()).count();
    if (rows != result.task().liveRows()) {
      throw new LaketenderException(
          "%s: a rewrite gave %d of %d rows; run again"
              .formatted(result.task().table(), rows, result.task().liveRows()));
    }
  }

  @Override
  public String fingerprintSources(RewriteTask task, RewriteContext context) {
    return fingerprint(task.payload(), context);
  }

  @Override
  public String fingerprintOutput(RewriteResult result, RewriteContext context) {
    return fingerprint(result.payload(), context);
  }

  private static String fingerprint(Payload files, RewriteContext context) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      FileList.of(files)
          .liveRows(context.store())
          .forEachOrdered(row -> digest.update(UTF_8.encode(row + "\n")));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
