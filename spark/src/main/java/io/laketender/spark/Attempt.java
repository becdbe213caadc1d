package io.laketender.spark;

import io.laketender.Laketender;
import io.laketender.core.Cluster;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import java.io.Serial;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.VoidFunction;

/** What an executor does with an assignment. Its fields are all else that travels in a task. */
final class Attempt implements Function<byte[], byte[]> {
  @Serial private static final long serialVersionUID = 1L;

  private final Map<String, String> storageOptions;
  private final boolean fsync;
  private final long memoryLimit;
  private final VoidFunction<Laketender.Builder> setUp;

  Attempt(Cluster.Work work, VoidFunction<Laketender.Builder> setUp) {
    this.storageOptions =
        OpenOptions.forExecutors(work.storage().storageOptions(), System.getenv());
    this.fsync = work.storage().fsync();
    this.memoryLimit = work.memoryLimit();
    this.setUp = setUp;
  }

  @Override
  public byte[] call(byte[] assignment) throws Exception {
    int threads = TaskContext.get().cpus();
    Laketender.Builder builder =
        Laketender.builder()
            .storageOptions(storageOptions)
            .fsync(fsync)
            .memoryLimit(Math.min(memoryLimit, shareOfHeap(threads)));
    setUp.call(builder);
    try (Laketender tender = builder.build()) {
      return tender.runClusterTask(
          assignment, Options.none().with(CommonOptions.NUM_THREADS, (long) threads));
    }
  }

  /** Half the heap, split among the tasks that this executor may run at once. */
  private static long shareOfHeap(int threads) {
    Runtime runtime = Runtime.getRuntime();
    int cores = SparkEnv.get().conf().getInt("spark.executor.cores", runtime.availableProcessors());
    return runtime.maxMemory() / 2 / Math.max(1, cores / threads);
  }
}
