package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.lance.CommitBuilder;
import org.lance.Dataset;
import org.lance.Fragment;
import org.lance.FragmentMetadata;
import org.lance.Transaction;
import org.lance.WriteDatasetBuilder;
import org.lance.operation.Append;

/** Has Lance itself write a workload's table. */
final class LanceInputs {
  private static final int INDEXED_ROWS = 20_000;

  private final String fileVersion;
  private final String uri;
  private final Map<String, String> storageOptions;

  LanceInputs(String fileVersion, String uri, Map<String, String> storageOptions) {
    this.storageOptions = storageOptions;
    this.fileVersion = fileVersion;
    this.uri = uri;
  }

  void write(Workload workload, int files) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        GeneratedRows rows = new GeneratedRows(allocator, workload, files)) {
      switch (workload) {
        case HISTORY -> writeHistory(rows, allocator);
        case INDEXED_SMALL -> writeBehindIndexes(rows, allocator);
        default -> writeAtOnce(rows, workload, allocator);
      }
    }
  }

  private void writeBehindIndexes(GeneratedRows later, BufferAllocator allocator)
      throws IOException {
    Workload workload = Workload.INDEXED_SMALL;
    try (GeneratedRows rows =
        new GeneratedRows(allocator, workload, INDEXED_ROWS / workload.rowsPerFile())) {
      Dataset dataset = writing(allocator).reader(rows).execute();
      dataset.createIndex(WorkloadIndexes.btree("id"));
      dataset.createIndex(WorkloadIndexes.fullText());
      dataset.createIndex(WorkloadIndexes.ivfPq());
      later.follow(rows);
      appendEach(dataset, later, allocator).close();
    }
  }

  private void writeAtOnce(GeneratedRows rows, Workload workload, BufferAllocator allocator) {
    try (Dataset dataset =
        writing(allocator).reader(rows).maxRowsPerFile(workload.rowsPerFile()).execute()) {
      if (workload.hasDeletes()) {
        dataset.delete(Workload.DELETED_ROWS);
      }
      if (workload.hasIndex()) {
        dataset.createIndex(
            workload.hasEmbeddings() ? WorkloadIndexes.ivfPq() : WorkloadIndexes.btree("score"));
      }
    }
  }

  private void writeHistory(GeneratedRows rows, BufferAllocator allocator) throws IOException {
    Dataset empty = createEmpty(rows.getVectorSchemaRoot(), allocator);
    try (Dataset latest = appendEach(empty, rows, allocator)) {
      latest.compact();
    }
  }

  /** Commits batch by batch, closes {@code first}, and returns the last version. */
  private Dataset appendEach(Dataset first, GeneratedRows rows, BufferAllocator allocator)
      throws IOException {
    Dataset dataset = first;
    while (rows.loadNextBatch()) {
      try (Dataset previous = dataset) {
        dataset = append(previous, rows.getVectorSchemaRoot(), allocator);
      }
    }
    return dataset;
  }

  private WriteDatasetBuilder writing(BufferAllocator allocator) {
    return Dataset.write()
        .allocator(allocator)
        .uri(uri)
        .storageOptions(storageOptions)
        .dataStorageVersion(fileVersion);
  }

  Dataset createEmpty(VectorSchemaRoot batch, BufferAllocator allocator) {
    return writing(allocator).schema(batch.getSchema()).execute();
  }

  Dataset append(Dataset dataset, VectorSchemaRoot batch, BufferAllocator allocator) {
    List<FragmentMetadata> fragments =
        Fragment.write()
            .allocator(allocator)
            .datasetUri(uri)
            .storageOptions(storageOptions)
            .data(batch)
            .dataStorageVersion(fileVersion)
            .execute();
    try (Transaction transaction =
        new Transaction.Builder()
            .readVersion(dataset.version())
            .operation(Append.builder().fragments(fragments).build())
            .build()) {
      return new CommitBuilder(dataset).execute(transaction);
    }
  }
}
