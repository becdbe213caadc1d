package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.binaryBytes;
import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.number;

import io.laketender.core.report.InspectionReport.SizeBucket;
import io.laketender.core.report.StorageSplit;
import java.util.ArrayList;
import java.util.List;

/** A bar chart, to be drawn in the terminal or on a web page. */
record Chart(List<Bar> bars) {
  /** One bar; {@code kind} picks its colour where there are colours. */
  record Bar(String label, long amount, String amountText, String kind) {}

  static Chart ofSizes(List<SizeBucket> histogram) {
    return new Chart(
        histogram.stream()
            .map(
                bucket ->
                    new Bar(label(bucket), bucket.fragments(), number(bucket.fragments()), "size"))
            .toList());
  }

  static Chart ofStorage(StorageSplit split) {
    List<Bar> bars = new ArrayList<>();
    bars.add(space("Live", split.live(), "live"));
    bars.add(space("Held by retention", split.heldByRetention(), "held"));
    split.heldByRef().forEach((ref, size) -> bars.add(space("Held by " + ref, size, "held")));
    bars.add(space("Reclaimable now", split.reclaimable(), "reclaimable"));
    bars.add(space("Unverified", split.unverified(), "unverified"));
    return new Chart(bars);
  }

  long longest() {
    return bars.stream().mapToLong(Bar::amount).max().orElse(0);
  }

  private static Bar space(String label, long size, String kind) {
    return new Bar(label, size, bytes(size), kind);
  }

  private static String label(SizeBucket bucket) {
    return bucket.fromBytes() == 0
        ? "under " + binaryBytes(bucket.belowBytes())
        : binaryBytes(bucket.fromBytes()) + " to " + binaryBytes(bucket.belowBytes());
  }
}
