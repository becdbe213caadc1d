package io.laketender.core.report;

import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** The health of each table, and what a compaction and a cleanup would gain. */
public record InspectionReport(
    List<Table> tables,
    List<Storage> histories,
    OptimizationReport forecast,
    List<Failure> failures)
    implements Report {
  public InspectionReport {
    tables = List.copyOf(tables);
    histories = List.copyOf(histories);
    failures = List.copyOf(failures);
  }

  @Override
  public List<BlockedWork> blocked() {
    return forecast.blocked();
  }

  /** Whether {@code optimize} would rewrite, index, expire or delete anything, or ought to. */
  public boolean maintenanceDue() {
    return forecast.compaction().tables().stream().anyMatch(table -> !table.rewrites().isEmpty())
        || forecast.index().hasChanges()
        || !blocked().isEmpty()
        || forecast.cleanup().histories().stream()
            .anyMatch(pruned -> !pruned.expired().isEmpty() || !pruned.deleted().isEmpty());
  }

  /** The bytes that {@code optimize} would write, and so need until the old files are deleted. */
  public long extraBytes() {
    return forecast.compaction().bytesAdded();
  }

  /**
   * One table at its latest version.
   *
   * @param versions the number of versions in its whole history
   * @param inlinedRows live rows that are in no fragment, but kept with the metadata
   * @param keys those of the order that the options or the table ask for, if any
   * @param details facts of the format's own, for display; their names and values may change
   */
  public record Table(
      String name,
      String format,
      long version,
      int versions,
      List<Fragment> fragments,
      long inlinedRows,
      List<IndexHealth> indexes,
      List<KeySpread> keys,
      Map<String, String> details) {
    private static final long FIRST_BUCKET_BYTES = 4 << 10;

    public Table {
      fragments = List.copyOf(fragments);
      indexes = List.copyOf(indexes);
      keys = List.copyOf(keys);
      details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
    }

    /** The rows that a query sees. */
    public long liveRows() {
      return inlinedRows + fragments.stream().mapToLong(Fragment::liveRows).sum();
    }

    /** The fragments by size, in steps of four, from the smallest bucket in use to the largest. */
    public List<SizeBucket> histogram() {
      List<SizeBucket> buckets = new ArrayList<>();
      long from = 0;
      long below = FIRST_BUCKET_BYTES;
      for (int counted = 0; counted < fragments.size(); ) {
        SizeBucket bucket = bucket(from, below);
        counted += bucket.fragments();
        if (counted > 0) {
          buckets.add(bucket);
        }
        from = below;
        below = below > Long.MAX_VALUE / 4 ? Long.MAX_VALUE : below * 4;
      }
      return buckets;
    }

    private SizeBucket bucket(long from, long below) {
      long[] sizes =
          fragments.stream()
              .mapToLong(fragment -> Math.max(0, fragment.bytes()))
              .filter(size -> size >= from && (size < below || below == Long.MAX_VALUE))
              .toArray();
      return new SizeBucket(from, below, sizes.length, LongStream.of(sizes).sum());
    }
  }

  /** The fragments of at least {@code fromBytes} and less than {@code belowBytes} each. */
  public record SizeBucket(long fromBytes, long belowBytes, int fragments, long bytes) {}

  /**
   * One history's use of space.
   *
   * @param recentVersions the newest few, oldest first
   * @param replacedFilesExpire from when a cleanup may take the files that a compaction replaces
   *     now; empty if age alone does not decide that
   */
  public record Storage(
      StorageSplit split, List<Version> recentVersions, Optional<Instant> replacedFilesExpire) {
    public Storage {
      recentVersions = List.copyOf(recentVersions);
    }
  }
}
