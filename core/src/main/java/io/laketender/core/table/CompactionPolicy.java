package io.laketender.core.table;

/**
 * Which fragments of a snapshot are worth rewriting, and how they are put together.
 *
 * @param deletedFraction a fragment with more than this {@linkplain
 *     io.laketender.core.plan.Fragment#deadShare dead share} is rewritten even alone; 1 means never
 */
public record CompactionPolicy(Binning binning, double deletedFraction, Budget budget) {
  /** How candidates become tasks. */
  public sealed interface Binning {}

  /** Runs of neighbours, cut at a row target. A fragment that has reached either limit is full. */
  public record Neighbours(long targetRows, long maxBytesPerFile) implements Binning {}

  /**
   * Any files of one group, from {@code minBytes} to below {@code maxBytes} each, up to a byte
   * target.
   */
  public record AnyFiles(long targetBytes, long minBytes, long maxBytes) implements Binning {}

  /** The most that one run may read and make; {@link Long#MAX_VALUE} where there is no limit. */
  public record Budget(long sourceFragments, long sourceRows, long sourceBytes, long tasks) {
    public static final Budget UNLIMITED =
        new Budget(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
  }
}
