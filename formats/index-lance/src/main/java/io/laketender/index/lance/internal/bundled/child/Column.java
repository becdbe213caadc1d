package io.laketender.index.lance.internal.bundled.child;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.Dataset;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/** The indexed column of the local table, as Lance reads it. */
record Column(Dataset dataset, List<String> path) {
  private static final int SAMPLES = 5;

  Field field() {
    Field field = dataset.getSchema().findField(path.get(0));
    for (String name : path.subList(1, path.size())) {
      field = Schema.findField(field.getChildren(), name);
    }
    return field;
  }

  /** The values of the first row, the last and a few between, without the nulls. */
  List<Object> samples() throws IOException {
    long rows = dataset.countRows();
    List<Object> values = new ArrayList<>();
    if (rows == 0) {
      return values;
    }
    List<Long> positions =
        LongStream.range(0, SAMPLES)
            .map(sample -> sample * (rows - 1) / (SAMPLES - 1))
            .distinct()
            .boxed()
            .toList();
    try (ArrowReader reader = dataset.take(positions, path.subList(0, 1))) {
      forEachBatch(reader, batch -> addValues(batch, values));
    }
    return values;
  }

  /** The values that a query finds, without the nulls. */
  List<Object> values(ScanOptions.Builder query) throws Exception {
    List<Object> values = new ArrayList<>();
    scan(query, batch -> addValues(batch, values));
    return values;
  }

  void scan(ScanOptions.Builder query, Consumer<FieldVector> batches) throws Exception {
    try (LanceScanner scanner = dataset.newScan(query.columns(path.subList(0, 1)).build());
        ArrowReader reader = scanner.scanBatches()) {
      forEachBatch(reader, batches);
    }
  }

  long count(String filter, boolean byIndex) throws Exception {
    AtomicLong rows = new AtomicLong();
    scan(
        new ScanOptions.Builder().filter(filter).useScalarIndex(byIndex),
        batch -> rows.addAndGet(batch.getValueCount()));
    return rows.get();
  }

  private void forEachBatch(ArrowReader reader, Consumer<FieldVector> batches) throws IOException {
    while (reader.loadNextBatch()) {
      FieldVector vector = reader.getVectorSchemaRoot().getVector(path.get(0));
      for (String name : path.subList(1, path.size())) {
        vector = ((StructVector) vector).getChild(name);
      }
      batches.accept(vector);
    }
  }

  private static void addValues(FieldVector batch, List<Object> values) {
    for (int row = 0; row < batch.getValueCount(); row++) {
      if (!batch.isNull(row)) {
        values.add(batch.getObject(row));
      }
    }
  }
}
