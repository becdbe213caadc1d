package io.laketender.executor.fake;

import io.laketender.core.DamagedFileException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A file format whose rows are the characters of a text. A result's payload is unused. */
public final class FakeFiles implements FileFormat {
  /** Runs in each rewrite once its file is written. */
  public volatile BiConsumer<RewriteTask, RewriteContext> afterWriting = (task, context) -> {};

  /** Stands for a fault in the rewriter. */
  public volatile UnaryOperator<String> distortion = rows -> rows;

  public final AtomicInteger rewrites = new AtomicInteger();
  private final FakeTable table;

  FakeFiles(FakeTable table) {
    this.table = table;
  }

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public Location outputFolder(RewriteTask task) {
    return table.root;
  }

  @Override
  public RewriteResult rewrite(RewriteTask task, RewriteContext context) {
    Location file =
        table.root.resolve("rewritten-" + rewrites.incrementAndGet() + context.fileMark());
    String rows = distortion.apply(fingerprintSources(task, context));
    try (ObjectWriter writer = context.store().create(file)) {
      writer.write(StandardCharsets.UTF_8.encode(rows));
      writer.finish();
    }
    context.advance(rows.length());
    afterWriting.accept(task, context);
    return new RewriteResult(
        task,
        List.of(new RewriteResult.NewFragment(rows.length(), rows.length(), List.of(file))),
        new Payload(new byte[0]));
  }

  @Override
  public void check(RewriteResult result, RewriteContext context) {
    RewriteResult.NewFragment written = result.fragments().get(0);
    if (fingerprintOutput(result, context).length() != written.rows()) {
      throw new DamagedFileException(written.files().get(0), "its row count is wrong");
    }
  }

  @Override
  public String fingerprintSources(RewriteTask task, RewriteContext context) {
    return new String(task.payload().bytes(), StandardCharsets.UTF_8)
        .lines()
        .map(file -> read(context.store(), Location.parse(file)))
        .collect(Collectors.joining());
  }

  @Override
  public String fingerprintOutput(RewriteResult result, RewriteContext context) {
    return read(context.store(), result.fragments().get(0).files().get(0));
  }

  static String read(ObjectStore store, Location file) {
    return new String(store.readAll(file), StandardCharsets.UTF_8);
  }
}
