package io.laketender.spark;

import io.laketender.core.Cluster;
import io.laketender.core.LaketenderException;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import scala.Function1;
import scala.Function2;
import scala.collection.Iterator;
import scala.runtime.BoxedUnit;

/**
 * One Spark job, whose answers can be taken while it runs, so that batches are committed without
 * idling the cluster. Spark delivers one answer for each task, however often it tried.
 */
final class SparkJob implements Cluster.Job {
  private final SparkContext spark;
  private final String table;
  private final String tag = "laketender-" + UUID.randomUUID();
  private final List<CompletableFuture<byte[]>> answers;
  private final CompletableFuture<Boolean> returned = new CompletableFuture<>();
  private final RunningAttempts attempts = new RunningAttempts(tag);

  private SparkJob(SparkContext spark, String table, int tasks) {
    this.spark = spark;
    this.table = table;
    this.answers = Stream.generate(CompletableFuture<byte[]>::new).limit(tasks).toList();
  }

  static SparkJob submit(SparkContext spark, Cluster.Work work, Attempt attempt) {
    if (spark.isStopped()) {
      throw new LaketenderException(work.table() + ": the SparkContext is stopped; start another");
    }
    int tasks = work.assignments().size();
    RDD<byte[]> rewrites =
        new JavaSparkContext(spark).parallelize(work.assignments(), tasks).map(attempt).rdd();
    SparkJob job = new SparkJob(spark, work.table(), tasks);
    spark.addSparkListener(job.attempts);
    // The calls that do not block take a Seq, which is another type in each Scala version.
    Thread waiter = new Thread(() -> job.run(rewrites), "laketender-spark-job");
    waiter.setDaemon(true);
    waiter.start();
    return job;
  }

  @Override
  public byte[] await(int index) {
    try {
      return answers.get(index).get();
    } catch (ExecutionException e) {
      throw new LaketenderException(explain(Objects.requireNonNullElse(e.getCause(), e)), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      CancellationException cancellation = new CancellationException("the run was cancelled");
      cancellation.initCause(e);
      throw cancellation;
    }
  }

  @Override
  public void close() {
    try {
      // Again and again, since Spark forgets a cancellation that comes before the job.
      while (!hasReturned() && !spark.isStopped()) {
        spark.cancelJobsWithTag(tag);
      }
      attempts.awaitNone(spark::isStopped);
    } finally {
      spark.removeSparkListener(attempts);
    }
  }

  private void run(RDD<byte[]> rewrites) {
    Function2<Object, byte[], BoxedUnit> deliver =
        (index, answer) -> {
          answers.get((Integer) index).complete(answer);
          return BoxedUnit.UNIT;
        };
    try {
      spark.addJobTag(tag);
      spark.setLocalProperty(RunningAttempts.JOB_PROPERTY, tag);
      spark.setInterruptOnCancel(true);
      spark.setJobDescription("Laketender: rewrite " + table);
      spark.runJob(rewrites, new OnlyElement(), deliver, rewrites.elementClassTag());
    } catch (Exception | Error failure) {
      answers.forEach(answer -> answer.completeExceptionally(failure));
    } finally {
      returned.complete(true);
    }
  }

  private boolean hasReturned() {
    return returned.copy().completeOnTimeout(false, 100, TimeUnit.MILLISECONDS).join();
  }

  /** Spark's own message holds a whole stack trace. */
  private String explain(Throwable failure) {
    if (failure.getCause() instanceof LaketenderException known) {
      return "on an executor: " + known.getMessage();
    }
    String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("no reason");
    return "%s: the Spark job failed (%s); see the executors' logs".formatted(table, reason);
  }

  private static final class OnlyElement
      implements Function1<Iterator<byte[]>, byte[]>, Serializable {
    @Serial private static final long serialVersionUID = 1L;

    @Override
    public byte[] apply(Iterator<byte[]> partition) {
      return partition.next();
    }
  }
}
