package io.laketender.spark;

import io.laketender.Laketender;
import io.laketender.core.Cluster;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.function.VoidFunction;

/**
 * Makes each table's rewrites one Spark job, with one Spark task for each task of the plan.
 *
 * <pre>{@code
 * try (Laketender tender = Laketender.builder().cluster(SparkCluster.of(sparkContext)).build()) {
 *   tender.open("s3://bucket/events.lance").optimize(Options.none()).requireSuccess();
 * }
 * }</pre>
 *
 * <p>Executors are not told the target, and get only those storage options that are known to be no
 * secret. They find their own credentials, as any process does.
 */
public final class SparkCluster implements Cluster {
  private final SparkContext spark;
  private final VoidFunction<Laketender.Builder> setUp;

  private SparkCluster(SparkContext spark, VoidFunction<Laketender.Builder> setUp) {
    this.spark = spark;
    this.setUp = setUp;
  }

  /** The caller stops the context. Jobs inherit the calling thread's job group and pool. */
  public static SparkCluster of(SparkContext spark) {
    return new SparkCluster(spark, builder -> {});
  }

  /**
   * This cluster, with {@code setUp} run on the executor before each task, to add a store or to
   * fetch a secret. It is serialized into the task, so it must not capture one.
   */
  public SparkCluster withExecutorSetUp(VoidFunction<Laketender.Builder> setUp) {
    return new SparkCluster(spark, setUp);
  }

  @Override
  public Job start(Work work) {
    return SparkJob.submit(spark, work, new Attempt(work, setUp));
  }
}
