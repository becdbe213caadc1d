package io.laketender.spark;

import java.time.Duration;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one job's attempts. Spark ends a job while those that it killed may still be writing. */
final class RunningAttempts extends SparkListener {
  static final String JOB_PROPERTY = "laketender.job";

  private static final Logger LOG = LoggerFactory.getLogger(RunningAttempts.class);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(10);
  private static final int UNKNOWN = -1;

  private final String tag;
  private final Set<Long> running = new HashSet<>();
  private int job = UNKNOWN;
  private int stage = UNKNOWN;
  private boolean ended;

  RunningAttempts(String tag) {
    this.tag = tag;
  }

  /** Gives up in the end, since an executor can hang and Spark can drop events. */
  void awaitNone(BooleanSupplier isSparkStopped) {
    long start = System.nanoTime();
    while (!areOver() && !isSparkStopped.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()
          || Thread.currentThread().isInterrupted()) {
        LOG.warn("Some attempts may still be running; a cleanup will remove what they write");
        return;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  @Override
  public synchronized void onJobStart(SparkListenerJobStart event) {
    if (isOurs(event.properties())) {
      job = event.jobId();
    }
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    if (isOurs(event.properties())) {
      stage = event.stageInfo().stageId();
    }
  }

  @Override
  public synchronized void onTaskStart(SparkListenerTaskStart event) {
    if (event.stageId() == stage) {
      running.add(event.taskInfo().taskId());
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    running.remove(event.taskInfo().taskId());
  }

  @Override
  public synchronized void onJobEnd(SparkListenerJobEnd event) {
    ended |= event.jobId() == job;
  }

  private synchronized boolean areOver() {
    return ended && running.isEmpty();
  }

  private boolean isOurs(@Nullable Properties properties) {
    return properties != null && tag.equals(properties.getProperty(JOB_PROPERTY));
  }
}
