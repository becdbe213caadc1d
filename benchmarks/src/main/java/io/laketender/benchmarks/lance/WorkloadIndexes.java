package io.laketender.benchmarks.lance;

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

  static IndexOptions btree(String column) {
    IndexParams parameters =
        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")).build();
    return IndexOptions.builder(List.of(column), IndexType.BTREE, parameters).build();
  }

  static IndexOptions fullText() {
    ScalarIndexParams words =
        ScalarIndexParams.create(
            "inverted", "{\"base_tokenizer\": \"simple\", \"language\": \"English\"}");
    IndexParams parameters = IndexParams.builder().setScalarIndexParams(words).build();
    return IndexOptions.builder(List.of("msg"), IndexType.INVERTED, parameters).build();
  }

  static IndexOptions ivfPq() {
    VectorIndexParams codes =
        VectorIndexParams.ivfPq(
            PARTITIONS, CODE_BITS, SUB_VECTORS, DistanceType.L2, TRAINING_ROUNDS);
    IndexParams parameters = IndexParams.builder().setVectorIndexParams(codes).build();
    return IndexOptions.builder(List.of("vector"), IndexType.IVF_PQ, parameters).build();
  }

  /** A contender that gave up an index instead of remapping it has not done the job. */
  static long unindexedRows(Dataset dataset) {
    return dataset.listIndexes().stream()
        .distinct()
        .map(index -> dataset.getIndexStatistics(index).get("num_unindexed_rows"))
        .mapToLong(rows -> Long.parseLong(String.valueOf(rows)))
        .sum();
  }
}
