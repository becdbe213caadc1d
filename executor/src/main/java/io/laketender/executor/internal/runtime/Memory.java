package io.laketender.executor.internal.runtime;

/**
 * The bytes that one call, or one of its tasks, may take.
 *
 * @param forSorting in place of the buffers', in an engine outside the heap
 */
public record Memory(long forBuffers, long forSorting) {
  private static final long PER_PROCESSOR = 64 << 20;
  private static final int PROCESSORS_AT_LEAST = 4;

  public static Memory limitedTo(long bytes) {
    return new Memory(bytes, bytes);
  }

  /** The heap's size is all that tells how large the machine or the container is. */
  public static Memory byDefault() {
    Runtime runtime = Runtime.getRuntime();
    long wanted = PER_PROCESSOR * Math.max(PROCESSORS_AT_LEAST, runtime.availableProcessors());
    // Half the heap at most, since direct buffers are capped at the heap's size too.
    long buffers = Math.min(wanted, runtime.maxMemory() / 2);
    // A sort that spills takes twice as long.
    return new Memory(
        buffers, Math.max(buffers, Math.min(wanted * 7 / 4, runtime.maxMemory() / 3)));
  }

  Memory sharedBy(int tasks) {
    return new Memory(forBuffers / tasks, forSorting / tasks);
  }
}
