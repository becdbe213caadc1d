package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Worker;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.lance.Dataset;
import org.lance.compaction.CompactionMode;
import org.lance.compaction.CompactionOptions;

/** Lance's own compaction by binary copy, through its Java library. */
public final class BinaryCopyPeer {
  private BinaryCopyPeer() {}

  /** Elsewhere it is slower than LanceDB, or cannot do the job. */
  static boolean canWin(Workload workload) {
    return workload == Workload.VECTORS
        || workload == Workload.INDEXED_VECTORS
        || workload == Workload.INDEXED_BATCHES;
  }

  static Worker start() throws IOException {
    return Worker.startJava(BinaryCopyPeer.class);
  }

  public static void main(String[] arguments) throws IOException {
    CompactionOptions options =
        CompactionOptions.builder()
            .withCompactionMode(CompactionMode.FORCE_BINARY_COPY)
            .withNumThreads(Contender.THREADS)
            .build();
    try (BufferAllocator allocator = new RootAllocator()) {
      Worker.serve(
          directory -> {
            String uri = LanceSuite.table(directory).toString();
            try (Dataset dataset = Dataset.open().allocator(allocator).uri(uri).build()) {
              dataset.compact(options);
            }
          });
    }
  }
}
