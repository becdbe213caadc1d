package io.laketender.spark;

import io.laketender.Laketender;
import io.laketender.cli.Main;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** The {@code laketender} command for {@code spark-submit}, with the same commands and flags. */
public final class SparkMain {
  private @Nullable SparkContext spark;

  private SparkMain() {}

  public static void main(String[] arguments) {
    int exitCode = new SparkMain().run(arguments);
    // A cluster manager may take any exit for a failure, so success only returns.
    if (exitCode != 0) {
      System.exit(exitCode);
    }
  }

  private int run(String[] arguments) {
    try {
      return Main.run(arguments, this::startSpark);
    } finally {
      // The interrupt that ended a watch must not cut Spark's shutdown short.
      boolean unused = Thread.interrupted();
      if (spark != null) {
        spark.stop();
      }
    }
  }

  // Even if there proves to be nothing to rewrite: YARN fails a driver that starts no context.
  private void startSpark(Laketender.Builder builder) {
    spark = SparkContext.getOrCreate();
    builder.cluster(SparkCluster.of(spark));
  }
}
