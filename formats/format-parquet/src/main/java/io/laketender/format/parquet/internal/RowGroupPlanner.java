package io.laketender.format.parquet.internal;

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

  List<List<Piece>> plan(List<Source> sources) {
    List<Piece> pieces =
        sources.stream()
            .flatMap(source -> source.groups().stream().flatMap(group -> split(source, group)))
            .toList();
    List<List<Piece>> groups = new ArrayList<>();
    double fullness = Double.POSITIVE_INFINITY;
    for (Piece piece : pieces) {
      double added = fullness(piece);
      // At half the full size a row group reads about as fast, so it is copied and joins no other.
      boolean standsAlone = piece.isCopyable() && added >= 0.5;
      if (standsAlone || fullness + added > 1 + 1e-9) {
        groups.add(new ArrayList<>());
        fullness = standsAlone ? Double.POSITIVE_INFINITY : 0;
      }
      groups.get(groups.size() - 1).add(piece);
      fullness += added;
    }
    return groups;
  }

  /** The share of a row group that a piece fills, by the limit that it comes nearest to. */
  private double fullness(Piece piece) {
    double bytes =
        Math.max(
            (double) piece.uncompressedBytes() / joinLimit,
            piece.rows() * storedBytesPerRow(piece) / storedLimit);
    return Math.max((double) piece.rows() / rowLimit, bytes);
  }

  /** A target size is never allowed to make row groups smaller than the fewest rows. */
  private double storedBytesPerRow(Piece piece) {
    return Math.min(
        (double) piece.storedBytes() / piece.rows(), (double) storedLimit / FEWEST_ROWS);
  }

  /** DuckDB's own row groups exceed the row and byte options a little, which is left alone. */
  private Stream<Piece> split(Source source, SourceGroup group) {
    Piece whole = Piece.of(source, group, 0, group.rows());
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
                Piece.of(
                    source,
                    group,
                    (int) (group.rows() * part / parts),
                    (int) (group.rows() * (part + 1) / parts)))
        .filter(piece -> piece.rows() > 0);
  }
}
