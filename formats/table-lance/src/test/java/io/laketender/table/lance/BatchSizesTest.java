package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.RewriteTask;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.compaction.LanceFileFormat;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.Operation;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options that say how much is handled at a time, seen from the store and the executor. */
class BatchSizesTest {
  @TempDir Path table;

  @Test
  void aSmallBatchSizeDecodesInMoreSteps() {
    Tables.withFragments(table, 20_000, 20_000);

    long steps = rewrite("compaction_mode=re-encode", "batch_size=100").steps().get();
    long defaultSteps = rewrite("compaction_mode=re-encode").steps().get();

    assertThat(steps).isGreaterThan(10 * defaultSteps);
  }

  @Test
  void theCopyBatchBoundsWhatOneCallCopies() {
    Tables.withFragments(table, 200_000, 200_000);

    CountingStore store =
        rewrite("compaction_mode=force-binary-copy", "binary_copy_read_batch_bytes=10kB").store();

    assertThat(store.bytes(Operation.APPEND))
        .isGreaterThan(1_000_000)
        .isLessThanOrEqualTo(10_000 * store.calls(Operation.APPEND));
  }

  private CountingContext rewrite(String... settings) {
    RewriteTask task =
        Runs.LOCAL.call(table, opened -> opened.plan(Runs.options(settings))).tasks().get(0);
    CountingContext context =
        new CountingContext(new CountingStore(new LocalStore(false)), table, new AtomicLong());
    new LanceFileFormat().rewrite(task, context);
    return context;
  }

  private record CountingContext(CountingStore store, Path temporaryFolder, AtomicLong steps)
      implements RewriteContext {
    @Override
    public Workers workers() {
      return Workers.NONE;
    }

    @Override
    public Workers io() {
      return Workers.NONE;
    }

    @Override
    public long memoryLimit() {
      return 64 << 20;
    }

    @Override
    public void advance(long rows) {
      steps.incrementAndGet();
    }
  }
}
