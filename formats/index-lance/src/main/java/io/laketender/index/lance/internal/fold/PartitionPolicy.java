package io.laketender.index.lance.internal.fold;

import io.laketender.index.lance.internal.proto.VectorDetails;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.VectorFiles;
import io.laketender.index.lance.internal.segment.VectorShape;
import io.laketender.table.lance.proto.TypedBytes;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * How many partitions a vector index should have.
 *
 * <p>Lance does not record whether the user chose the number. But left to itself, it keeps a
 * partition between a quarter of its target size and four times that, so a segment that is outside
 * those limits was given its number. That evidence goes with the segment, and so the finding is
 * recorded in its successor's hints.
 */
final class PartitionPolicy {
  /** Lance trains no product quantizer, and no partition, on fewer vectors. */
  static final int FEWEST_TRAINING_ROWS = 256;

  private static final String HINT = "laketender.ivf.partitions";
  private static final String FIXED = "fixed";
  private static final String AUTOMATIC = "auto";
  private static final int MOST_PARTITIONS = 4096;
  private static final int TOLERATED_FACTOR = 4;

  /** All retrainings together then cost at most three times the last. */
  private static final double GROWTH_STEP = 1.5;

  private final VectorFiles model;
  private final VectorShape shape;
  private final long vectors;
  private final Optional<OptionalLong> requested;

  /**
   * @param vectors about how many the whole index will hold
   * @param requested a number, or none for one that follows the table's size
   */
  PartitionPolicy(StoredSegment model, long vectors, Optional<OptionalLong> requested) {
    this.model = new VectorFiles(model);
    this.shape = this.model.shape();
    this.vectors = vectors;
    this.requested = requested;
  }

  int partitions() {
    return shape.partitions();
  }

  boolean isOutgrown() {
    return !isFixed()
        && partitionsOf(Math.max(targetSize(), FEWEST_TRAINING_ROWS))
            > GROWTH_STEP * shape.partitions();
  }

  /** The shape of the index when it is trained anew. */
  VectorShape retrained() {
    long count =
        requested
            .orElse(OptionalLong.empty())
            .orElse(isFixed() ? shape.partitions() : partitionsOf(targetSize()));
    return shape.withPartitions(Math.toIntExact(count));
  }

  /** The details of a segment that replaces all others. Empty ones would change their meaning. */
  TypedBytes recordedIn(TypedBytes details) {
    if (details.getValue().isEmpty()) {
      return details;
    }
    VectorDetails recorded =
        model.details().toBuilder().putHints(HINT, isFixed() ? FIXED : AUTOMATIC).build();
    return details.toBuilder().setValue(recorded.toByteString()).build();
  }

  private boolean isFixed() {
    if (requested.isPresent()) {
      return requested.get().isPresent();
    }
    VectorDetails details = model.details();
    if (details.containsHints(HINT)) {
      return details.getHintsOrThrow(HINT).equals(FIXED);
    }
    if (details.getRowsPerPartition() > 0 || shape.partitions() <= 1) {
      return false;
    }
    long size = model.vectors() / shape.partitions();
    return size < targetSize() / TOLERATED_FACTOR || size > targetSize() * TOLERATED_FACTOR;
  }

  private long partitionsOf(long size) {
    return Math.max(1, Math.min(vectors / size, MOST_PARTITIONS));
  }

  /** The index's own, or else Lance's default for its type. */
  private long targetSize() {
    long own = model.details().getRowsPerPartition();
    if (own > 0) {
      return own;
    }
    if (shape.hasGraph()) {
      return 1 << 20;
    }
    return Set.of("IVF_FLAT", "IVF_RQ").contains(shape.type()) ? 4096 : 8192;
  }
}
