package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.laketender.core.LaketenderException;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import io.laketender.executor.internal.runtime.Memory;
import io.laketender.executor.internal.runtime.TaskContext;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;

/** Seeded damage to a valid file, and what may come of it. */
final class Damage {
  static final int ROUNDS = Integer.getInteger("laketender.fuzz.rounds", 60);

  /** Far more than these small files need, and far less than a believed length would take. */
  private static final long MOST_ALLOCATED = 128 << 20;

  private static final int METADATA_BYTES = 1500;

  private Damage() {}

  /**
   * Overwrites bytes anywhere, near either end, or with a number that is huge in most encodings.
   */
  static byte[] of(byte[] valid, Dice dice) {
    byte[] bytes = valid.clone();
    for (int left = 1 + dice.below(3); left > 0; left--) {
      int near = dice.below(Math.min(bytes.length, dice.pick(List.of(40, METADATA_BYTES))));
      int position = dice.pick(List.of(dice.below(bytes.length), near, bytes.length - 1 - near));
      byte[] patch =
          dice.oneIn(3) ? new byte[] {-2, -1, -1, -1, 7} : new byte[] {(byte) dice.below(256)};
      System.arraycopy(patch, 0, bytes, position, Math.min(patch.length, bytes.length - position));
    }
    return bytes;
  }

  /** A context that does all work on the calling thread, where its allocations can be counted. */
  static RewriteContext context(ObjectStore store, Path temporaryFolder) {
    return new TaskContext(
        store,
        Workers.NONE,
        Workers.NONE,
        1,
        Memory.limitedTo(16 << 20),
        temporaryFolder,
        rows -> {},
        "");
  }

  /** Whether the work was refused, which it may be only by an error that holds {@code name}. */
  static boolean isRefused(String name, int round, Runnable work) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    boolean refused = false;
    try {
      work.run();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      if (!(e instanceof LaketenderException) || !e.getMessage().contains(name)) {
        throw new AssertionError("round %d does not name %s: %s".formatted(round, name, e), e);
      }
      refused = true;
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .as("bytes allocated in round %d", round)
        .isLessThan(MOST_ALLOCATED);
    return refused;
  }
}
