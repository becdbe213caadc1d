package io.laketender.benchmarks.lance;

import java.io.IOException;
import java.util.List;
import org.lance.Dataset;
import org.lance.index.DistanceType;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.index.vector.VectorIndexParams;

/** The indexes of the indexed workloads. */
final class WorkloadIndexes {
  private static final int PARTITIONS = 32;
  private static final int CODE_BITS = 8;
  private static final int SUB_VECTORS = 96;

  // A remap does the same work however well the index was trained.
  private static final int TRAINING_ROUNDS = 2;

  private WorkloadIndexes() {}

  /** The scores are random, so the addresses in the index are in no helpful order. */
  static IndexOptions btree() {
    IndexParams parameters =
        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")).build();
    return IndexOptions.builder(List.of("score"), IndexType.BTREE, parameters).build();
  }

  static IndexOptions ivfPq() {
    VectorIndexParams codes =
        VectorIndexParams.ivfPq(
            PARTITIONS, CODE_BITS, SUB_VECTORS, DistanceType.L2, TRAINING_ROUNDS);
    IndexParams parameters = IndexParams.builder().setVectorIndexParams(codes).build();
    return IndexOptions.builder(List.of("vector"), IndexType.IVF_PQ, parameters).build();
  }

  /** A contender that gave up an index instead of remapping it has not done the job. */
  static void requireEveryRowIndexed(Dataset dataset) throws IOException {
    for (String index : dataset.listIndexes()) {
      Object unindexed = dataset.getIndexStatistics(index).get("num_unindexed_rows");
      if (!(unindexed instanceof Number rows) || rows.longValue() != 0) {
        throw new IOException(
            "%s leaves %s rows out of %s".formatted(dataset.uri(), unindexed, index));
      }
    }
  }
}
