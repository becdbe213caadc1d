package io.laketender.format.parquet.internal.copy;

import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.source.Source;
import io.laketender.format.parquet.internal.source.SourceGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Decides which input rows go together in each row group of the output. */
final class RowGroupPlanner {
  private static final int FEWEST_ROWS = 256;

  private final long rowLimit;
  private final long uncompressedLimit;
  private final long storedLimit;
  private final long joinLimit;

  /**
   * Limits beyond the lake's own options.
   *
   * @param storedLimit the most stored bytes, so that files can keep to their target size
   * @param joinLimit the most uncompressed bytes to gather from several inputs
   */
  RowGroupPlanner(WriteOptions options, long storedLimit, long joinLimit) {
    rowLimit = options.rowGroupRows();
    uncompressedLimit = Objects.requireNonNullElse(options.rowGroupBytes(), Long.MAX_VALUE);
    this.storedLimit = storedLimit;
    this.joinLimit = Math.min(joinLimit, uncompressedLimit);
  }

  List<List<RowRange>> plan(List<Source> sources) {
    List<RowRange> ranges =
        sources.stream()
            .flatMap(source -> source.groups().stream().flatMap(group -> split(source, group)))
            .toList();
    List<List<RowRange>> groups = new ArrayList<>();
    double fullness = Double.POSITIVE_INFINITY;
    for (RowRange range : ranges) {
      double added = fullness(range);
      // At half the full size a row group reads about as fast, so it is copied and joins no other.
      boolean standsAlone = range.isCopyable() && added >= 0.5;
      if (standsAlone || fullness + added > 1 + 1e-9) {
        groups.add(new ArrayList<>());
        fullness = standsAlone ? Double.POSITIVE_INFINITY : 0;
      }
      groups.get(groups.size() - 1).add(range);
      fullness += added;
    }
    return groups;
  }

  /** The share of a row group that a range fills, by the limit that it comes nearest to. */
  private double fullness(RowRange range) {
    double bytes =
        Math.max(
            (double) range.uncompressedBytes() / joinLimit,
            range.rows() * storedBytesPerRow(range) / storedLimit);
    return Math.max((double) range.rows() / rowLimit, bytes);
  }

  /** A target size is never allowed to make row groups smaller than the fewest rows. */
  private double storedBytesPerRow(RowRange range) {
    return Math.min(
        (double) range.storedBytes() / range.rows(), (double) storedLimit / FEWEST_ROWS);
  }

  /** DuckDB's own row groups exceed the row and byte options a little, which is left alone. */
  private Stream<RowRange> split(Source source, SourceGroup group) {
    RowRange whole = RowRange.of(source, group, 0, group.rows());
    if (whole.rows() == 0) {
      return Stream.empty();
    }
    double excess =
        Math.max(
            (double) whole.rows() / rowLimit,
            (double) whole.uncompressedBytes() / uncompressedLimit);
    double stored = whole.rows() * storedBytesPerRow(whole) / storedLimit;
    long parts =
        Math.min(whole.rows(), (long) Math.ceil(Math.max(excess < 2 ? 1 : excess, stored)));
    return LongStream.range(0, parts)
        .mapToObj(
            part ->
                RowRange.of(
                    source,
                    group,
                    (int) (group.rows() * part / parts),
                    (int) (group.rows() * (part + 1) / parts)))
        .filter(range -> range.rows() > 0);
  }
}
