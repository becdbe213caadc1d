package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.lance.CommitBuilder;
import org.lance.Dataset;
import org.lance.Fragment;
import org.lance.FragmentMetadata;
import org.lance.Transaction;
import org.lance.operation.Append;

/** Has Lance itself write a workload's table. */
final class LanceInputs {
  private final String fileVersion;
  private final String uri;

  LanceInputs(String fileVersion, String uri) {
    this.fileVersion = fileVersion;
    this.uri = uri;
  }

  void write(Workload workload, int files) throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        GeneratedRows rows = new GeneratedRows(allocator, workload, files)) {
      if (workload.prunes()) {
        writeCommitByCommit(rows, allocator);
      } else {
        writeAtOnce(rows, workload, allocator);
      }
    }
  }

  private void writeAtOnce(GeneratedRows rows, Workload workload, BufferAllocator allocator) {
    try (Dataset dataset =
        Dataset.write()
            .allocator(allocator)
            .uri(uri)
            .reader(rows)
            .dataStorageVersion(fileVersion)
            .maxRowsPerFile(workload.rowsPerFile())
            .execute()) {
      if (workload.hasDeletes()) {
        dataset.delete(Workload.DELETED_ROWS);
      }
      if (workload.hasIndex()) {
        dataset.createIndex(
            workload.hasEmbeddings() ? WorkloadIndexes.ivfPq() : WorkloadIndexes.btree());
      }
    }
  }

  private void writeCommitByCommit(GeneratedRows rows, BufferAllocator allocator)
      throws IOException {
    VectorSchemaRoot batch = rows.getVectorSchemaRoot();
    Dataset dataset = createEmpty(batch, allocator);
    while (rows.loadNextBatch()) {
      try (Dataset previous = dataset) {
        dataset = append(previous, batch, allocator);
      }
    }
    try (Dataset latest = dataset) {
      latest.compact();
    }
  }

  Dataset createEmpty(VectorSchemaRoot batch, BufferAllocator allocator) {
    return Dataset.write()
        .allocator(allocator)
        .uri(uri)
        .schema(batch.getSchema())
        .dataStorageVersion(fileVersion)
        .execute();
  }

  Dataset append(Dataset dataset, VectorSchemaRoot batch, BufferAllocator allocator) {
    List<FragmentMetadata> fragments =
        Fragment.write()
            .allocator(allocator)
            .datasetUri(uri)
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
