package io.laketender.benchmarks.lance;

import static java.util.Objects.requireNonNull;

import io.laketender.Laketender;
import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import io.laketender.testsupport.stores.HttpFront;
import io.laketender.testsupport.stores.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Counts what compacting a Lance table on S3 costs in requests and bytes, on S3Proxy. */
public final class S3Traffic {
  private static final Duration LATENCY = Duration.ofMillis(30);

  private final Suite suite;
  private final WorkDirectory work;
  private final double scale;

  private record Run(
      Suite.Contents input, int requests, int gets, long bytesMoved, Duration time) {}

  public S3Traffic(LanceSuite suite, WorkDirectory work, double scale) {
    this.suite = suite;
    this.work = work;
    this.scale = scale;
  }

  /** The figures of the chosen workloads beside their limits, as a Markdown table. */
  public String measure(List<Workload> chosen, int runs) throws IOException {
    String table =
        "%s on S3Proxy\n\n| Figure | Measured | Ratio | Limit |\n|---|---|---|---|\n"
                .formatted(suite.name())
            + (chosen.contains(Workload.VECTORS) ? vectors() : "")
            + (chosen.contains(Workload.TRICKLE) ? trickle(runs) : "");
    work.removeClones();
    return table;
  }

  private String vectors() throws IOException {
    Run run = run(Workload.VECTORS, Duration.ZERO);
    return row(
        "vectors: bytes through the client, of the data",
        run.bytesMoved(),
        run.input().bytes(),
        0.1);
  }

  /** The time is the median of {@code runs} after a warm-up, as in the races. */
  private String trickle(int runs) throws IOException {
    Run warmUp = run(Workload.TRICKLE, LATENCY);
    List<Run> timed = new ArrayList<>();
    while (timed.size() < runs) {
      timed.add(run(Workload.TRICKLE, LATENCY));
    }
    timed.sort(Comparator.comparing(Run::time));
    Run median = timed.get(runs / 2);
    return row("trickle: GETs, of source files", median.gets(), median.input().files(), 1.1)
        + row(
            "trickle with %d ms a request: ms, of its %d requests in series (warm-up: %d ms)"
                .formatted(LATENCY.toMillis(), median.requests(), warmUp.time().toMillis()),
            median.time().toMillis(),
            LATENCY.multipliedBy(median.requests()).toMillis(),
            0.1);
  }

  private Run run(Workload workload, Duration latency) throws IOException {
    Path input = work.input(suite, workload, workload.files(scale));
    // S3Proxy keeps objects as plain files, so a clone is a bucket, and Lance can judge it in
    // place.
    Path bucket = work.freshClone(input, workload, "bucket");
    Suite.Contents before = suite.contents(bucket);
    try (S3Server server = S3Server.start(requireNonNull(bucket.getParent()));
        Laketender tender = Laketender.builder().storageOptions(server.storageOptions()).build()) {
      HttpFront front = server.front();
      front.delayEachRequest(latency);
      long start = System.nanoTime();
      compact(
          tender, server.root().resolve(bucket.relativize(LanceSuite.table(bucket)).toString()));
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      Suite.Contents after = suite.contents(bucket);
      if (!after.hasSameRowsAs(before) || after.files() >= before.files()) {
        throw new IOException(workload + " on S3 went from " + before + " to " + after);
      }
      return new Run(
          before,
          front.traffic().size(),
          front.requests(request -> request.is("GET")).size(),
          front.bytesMoved(),
          time);
    }
  }

  private static void compact(Laketender tender, Location table) {
    try (Maintenance opened = tender.open(table.toString())) {
      List<Failure> failures =
          opened
              .compact(Options.none().with(CommonOptions.NUM_THREADS, (long) Contender.THREADS))
              .failures();
      if (!failures.isEmpty()) {
        throw failures.get(0).cause();
      }
    }
  }

  private static String row(String figure, long part, long whole, double limit) {
    double ratio = (double) part / whole;
    return String.format(
        Locale.ROOT,
        "| %s | %,d of %,d | %.3f | %s%s |\n",
        figure,
        part,
        whole,
        ratio,
        limit,
        ratio <= limit ? "" : ", missed");
  }
}
