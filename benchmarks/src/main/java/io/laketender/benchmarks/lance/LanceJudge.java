package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Suite.Contents;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.lance.Dataset;
import org.lance.ReadOptions;
import org.lance.fragment.DataFile;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/** Reads tables with lance-core. */
final class LanceJudge {
  private static final int TAKEN_ROWS = 1_000;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private final BufferAllocator allocator = new RootAllocator();
  private final ReadOptions options;

  LanceJudge(Map<String, String> storageOptions) {
    options = new ReadOptions.Builder().setStorageOptions(storageOptions).build();
  }

  Contents contents(String table) throws IOException {
    try (Dataset dataset = open(table)) {
      LongSummaryStatistics rows = new LongSummaryStatistics();
      scan(dataset, batch -> hashRows(batch, rows));
      LongSummaryStatistics files =
          dataFiles(dataset).mapToLong(DataFile::getFileSizeBytes).summaryStatistics();
      return new Contents(
          rows.getCount(),
          rows.getSum(),
          files.getCount(),
          files.getSum(),
          dataset.listVersions().size(),
          WorkloadIndexes.unindexedRows(dataset));
    }
  }

  void scan(String table) throws IOException {
    try (Dataset dataset = open(table)) {
      scan(dataset, batch -> {});
    }
  }

  void scan(String table, String filter) throws IOException {
    try (Dataset dataset = open(table)) {
      scan(dataset, new ScanOptions.Builder().filter(filter).build(), batch -> {});
    }
  }

  void takeRandomRows(String table) throws IOException {
    try (Dataset dataset = open(table)) {
      List<Long> positions =
          new SplittableRandom(3).longs(TAKEN_ROWS, 0, dataset.countRows()).boxed().toList();
      List<String> columns = dataset.getSchema().getFields().stream().map(Field::getName).toList();
      drain(dataset.take(positions, columns), batch -> {});
    }
  }

  private Dataset open(String table) {
    return Dataset.open().allocator(allocator).uri(table).readOptions(options).build();
  }

  static Stream<DataFile> dataFiles(Dataset dataset) {
    return dataset.getFragments().stream().flatMap(it -> it.metadata().getFiles().stream());
  }

  private static void scan(Dataset dataset, Consumer<VectorSchemaRoot> action) throws IOException {
    scan(dataset, new ScanOptions.Builder().build(), action);
  }

  private static void scan(Dataset dataset, ScanOptions options, Consumer<VectorSchemaRoot> action)
      throws IOException {
    try (LanceScanner scanner = dataset.newScan(options)) {
      drain(scanner.scanBatches(), action);
    } catch (Exception e) {
      throw new IOException("lance-core cannot scan " + dataset.uri() + ": " + e.getMessage(), e);
    }
  }

  private static void drain(ArrowReader batches, Consumer<VectorSchemaRoot> action)
      throws IOException {
    try (batches) {
      while (batches.loadNextBatch()) {
        action.accept(batches.getVectorSchemaRoot());
      }
    }
  }

  private static void hashRows(VectorSchemaRoot batch, LongSummaryStatistics rows) {
    List<FieldVector> columns = batch.getFieldVectors();
    for (int row = 0; row < batch.getRowCount(); row++) {
      long hash = 0;
      for (FieldVector column : columns) {
        // The rotation ties the values of a row together; a linear mix would let them change rows.
        hash = Long.rotateLeft((hash + column.hashCode(row)) * MIXER, 29);
      }
      rows.accept(hash);
    }
  }
}
