package io.laketender.released;

import io.laketender.Laketender;
import io.laketender.spark.SparkCluster;
import org.apache.spark.SparkContext;

/** What the first release's manual shows of Spark. That this compiles is the test. */
final class SparkNames {
  private SparkNames() {}

  static void fromAJob(SparkContext context) {
    SparkCluster cluster =
        SparkCluster.of(context).withExecutorSetUp(builder -> builder.fsync(true));
    try (Laketender tender = Laketender.builder().cluster(cluster).build()) {
      tender.open("s3://bucket/events.lance").optimize().requireSuccess();
    }
  }
}
