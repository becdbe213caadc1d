package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Worker;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.lance.Dataset;
import org.lance.cleanup.CleanupPolicy;
import org.lance.compaction.CompactionMode;
import org.lance.compaction.CompactionOptions;

/** Lance's own maintenance calls, through its Java library. */
public final class LanceCorePeer {
  private LanceCorePeer() {}

  static Worker start(Workload workload, CompactionMode mode) throws IOException {
    return Worker.startJava(LanceCorePeer.class, workload.name(), mode.name());
  }

  public static void main(String[] arguments) throws IOException {
    Workload workload = Workload.valueOf(arguments[0]);
    CompactionMode mode = CompactionMode.valueOf(arguments[1]);
    try (BufferAllocator allocator = new RootAllocator()) {
      Worker.serve(
          directory -> {
            String uri = LanceSuite.table(directory).toString();
            try (Dataset dataset = Dataset.open().allocator(allocator).uri(uri).build()) {
              maintain(dataset, workload, mode);
            }
          });
    }
  }

  private static void maintain(Dataset dataset, Workload workload, CompactionMode mode) {
    if (workload.prunes()) {
      dataset.cleanupWithPolicy(
          CleanupPolicy.builder().withBeforeVersion(dataset.version()).build());
    } else {
      dataset.compact(
          CompactionOptions.builder()
              .withCompactionMode(mode)
              .withNumThreads(Contender.THREADS)
              .build());
    }
  }
}
