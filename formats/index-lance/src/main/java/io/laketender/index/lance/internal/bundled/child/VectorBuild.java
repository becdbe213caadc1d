package io.laketender.index.lance.internal.bundled.child;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.index.lance.internal.build.BuildOrder;
import io.laketender.index.lance.internal.segment.VectorShape;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.lance.Dataset;
import org.lance.Transaction;
import org.lance.index.Index;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.OptimizeOptions;
import org.lance.ipc.Query;
import org.lance.ipc.ScanOptions;
import org.lance.operation.CreateIndex;

/** Builds a vector segment in place of the model, and checks its shape, its size and a search. */
final class VectorBuild {
  /** Lance leaves out vectors whose distances are not numbers; between these limits they are. */
  private static final double LEAST_SQUARED_LENGTH = 1e-30;

  private static final double GREATEST_SQUARED_LENGTH = 1e30;

  private final Dataset dataset;
  private final BuildOrder order;
  private final VectorShape shape;
  private final Column column;

  VectorBuild(Dataset dataset, BuildOrder order, VectorShape shape) {
    this.shape = shape;
    this.dataset = dataset;
    this.order = order;
    this.column = new Column(dataset, order.column());
  }

  void run() throws Exception {
    switch (order.method()) {
      case EXTEND -> asTrained();
      case CREATE -> retrained();
      case CHECK -> check(shape);
      case CREATE_OR_EXTEND -> retrainedIfPossible();
    }
  }

  private void asTrained() throws Exception {
    List<Index> model = dataset.getIndexes();
    dataset.optimizeIndices(OptimizeOptions.builder().numIndicesToMerge(0).build());
    CreateIndex removal =
        CreateIndex.builder().withNewIndices(List.of()).withRemovedIndices(model).build();
    try (Transaction transaction =
        new Transaction.Builder().readVersion(dataset.version()).operation(removal).build()) {
      dataset.commitTransaction(transaction).close();
    }
    dataset.checkoutLatest();
    // Here the library builds a graph with its own defaults, whatever the model has.
    check(shape.withGraph(shapeOf(statistics()).graph()));
  }

  private void retrainedIfPossible() throws Exception {
    long modelVersion = dataset.version();
    try {
      retrained();
    } catch (RuntimeException e) {
      // With too few rows to train on, say, a default graph is better than unindexed rows.
      if (dataset.latestVersion() != modelVersion) {
        throw e;
      }
      asTrained();
    }
  }

  /** The library's own retrain option keeps the old quantizer, so the index is created anew. */
  private void retrained() throws Exception {
    IndexParams parameters =
        IndexParams.builder()
            .setVectorIndexParams(VectorParameters.of(shape, order.parameters()))
            .build();
    dataset.createIndex(
        IndexOptions.builder(
                List.of(order.columnPath()), IndexType.valueOf(shape.type()), parameters)
            .withIndexName(BuildOrder.INDEX_NAME)
            .replace(true)
            .build());
    check(shape);
  }

  private void check(VectorShape wanted) throws Exception {
    JsonNode built = statistics();
    if (!shapeOf(built).equals(wanted)) {
      throw new FailedCheck("it is %s, not %s".formatted(shapeOf(built), wanted));
    }
    long held = 0;
    for (JsonNode partition : built.path("partitions")) {
      held += partition.path("size").asLong();
    }
    AtomicLong ordinary = new AtomicLong();
    column.scan(new ScanOptions.Builder(), batch -> ordinary.addAndGet(ordinaryVectors(batch)));
    if (held < ordinary.get()) {
      throw new FailedCheck("it holds %d of %d vectors".formatted(held, ordinary.get()));
    }
    if (ordinary.get() > 0 && search().isEmpty()) {
      throw new FailedCheck("a search of all its partitions finds nothing");
    }
  }

  private List<Object> search() throws Exception {
    float[] key = new float[((ArrowType.FixedSizeList) column.field().getType()).getListSize()];
    Arrays.fill(key, 1);
    Query query =
        new Query.Builder()
            .setColumn(order.columnPath())
            .setKey(key)
            .setK(1)
            .setUseIndex(true)
            .setNprobes(shape.partitions())
            .setDistanceType(VectorParameters.distanceOf(shape))
            .build();
    return column.values(new ScanOptions.Builder().nearest(query));
  }

  private JsonNode statistics() throws FailedCheck {
    JsonNode all = BuildOrder.JSON.valueToTree(dataset.getIndexStatistics(BuildOrder.INDEX_NAME));
    if (all.path("indices").size() != 1) {
      throw new FailedCheck("there are %d segments, not one".formatted(all.path("indices").size()));
    }
    return all.path("indices").get(0);
  }

  private static VectorShape shapeOf(JsonNode statistics) {
    JsonNode inner = statistics.path("sub_index");
    return VectorShape.of(
        statistics.path("index_type").asText(),
        statistics.path("metric_type").asText(),
        statistics.path("num_partitions").asInt(),
        inner,
        inner.path("params"));
  }

  /** Counts none in a column of bytes, or of several vectors a row. */
  private static long ordinaryVectors(FieldVector batch) {
    if (!(batch instanceof FixedSizeListVector vectors
        && vectors.getDataVector() instanceof FloatingPointVector items)) {
      return 0;
    }
    return IntStream.range(0, vectors.getValueCount())
        .filter(row -> !vectors.isNull(row))
        .mapToDouble(
            row -> squaredLength(items, row * vectors.getListSize(), vectors.getListSize()))
        .filter(length -> length > LEAST_SQUARED_LENGTH && length < GREATEST_SQUARED_LENGTH)
        .count();
  }

  private static double squaredLength(FloatingPointVector items, int first, int count) {
    double sum = 0;
    for (int item = first; item < first + count; item++) {
      double value = items.isNull(item) ? Double.NaN : items.getValueAsDouble(item);
      sum += value * value;
    }
    return sum;
  }
}
