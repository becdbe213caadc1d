package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.Source;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Order-insensitive digests of rows, computed by DuckDB and so independent of the fast path. */
public final class Digests {
  /** DuckDB's hash takes some distinct values of the other types as equal, such as 0.0 and -0.0. */
  private static final Pattern HASHED_EXACTLY =
      Pattern.compile("boolean|u?int\\d+|decimal.*|date|timestamp.*|varchar|blob|uuid");

  private static final long BATCH_BYTES = 1L << 30;
  private static final int BATCH_FILES = 1000;
  private static final long SMALL_BYTES = 8 << 20;

  private Digests() {}

  /** The live rows of files with their row ids and, for a merge, their snapshot ids. */
  public static String of(FileAccess access, Rewrite rewrite, List<Source> files) {
    List<Column> own = rewrite.layout().columns();
    List<Column> columns =
        EmbeddedColumn.after(
            own,
            rewrite.kind() == Rewrite.Kind.MERGE
                ? List.of(EmbeddedColumn.values())
                : List.of(EmbeddedColumn.ROW_ID));
    long rows = 0;
    BigInteger sum = BigInteger.ZERO;
    for (List<Source> sources : batches(files)) {
      try (Workspace workspace = workspace(access, rewrite.layout().directory(), sources)) {
        String relation = SourceScan.of(access, workspace, own, sources);
        var digest =
            workspace
                .query(
                    "SELECT count(*), %s FROM %s".formatted(sum(columns), relation),
                    row -> Map.entry(row.getLong(1), new BigInteger(row.getString(2))))
                .get(0);
        rows += digest.getKey();
        sum = sum.add(digest.getValue());
      }
    }
    return rows + ":" + sum.toString(16);
  }

  public static void requireSame(
      Workspace workspace,
      List<Column> columns,
      List<EmbeddedColumn> keys,
      String before,
      String after) {
    firstChanged(workspace, columns, keys, before, after)
        .ifPresent(
            column -> {
              throw ValueChangeException.of(column);
            });
  }

  /** The first column whose values, paired with the keys, differ between two relations. */
  static Optional<Column> firstChanged(
      Workspace workspace,
      List<Column> columns,
      List<EmbeddedColumn> keys,
      String before,
      String after) {
    String select =
        columns.stream()
            .map(column -> sum(EmbeddedColumn.after(List.of(column), keys)))
            .collect(joining(", ", "SELECT [", "] FROM "));
    List<Integer> changed =
        workspace.query(
            "SELECT index FROM (%s) AS old(sums), (%s) AS new(sums), range(%d) AS columns(index) WHERE old.sums[index + 1] <> new.sums[index + 1] ORDER BY index"
                .formatted(select + before, select + after, columns.size()),
            row -> row.getInt(1));
    return changed.stream().findFirst().map(columns::get);
  }

  private static Workspace workspace(FileAccess access, Location directory, List<Source> sources) {
    return SourceScan.uncompressedBytes(sources) <= SMALL_BYTES && !access.keys().encrypts()
        ? Workspace.shared(directory, access.context())
        : SourceScan.workspace(
            access, directory, sources, access.context().threads(), access.context().memoryLimit());
  }

  private static String sum(List<Column> columns) {
    String values = columns.stream().map(Digests::hashes).collect(joining(", "));
    // Hashing the combined hash again keeps a swap of values between rows from cancelling out.
    return "coalesce(sum(hash(hash(%s))), 0)::VARCHAR".formatted(values);
  }

  private static String hashes(Column column) {
    String hashes =
        switch (column.type()) {
          case "float32", "float64" -> "hash(%1$s), hash(signbit(%1$s))";
          default ->
              HASHED_EXACTLY.matcher(column.type()).matches() ? "hash(%s)" : "hash(%s::VARCHAR)";
        };
    return hashes.formatted(Sql.working(column));
  }

  /** Bounds the scratch space that staging takes. */
  private static List<List<Source>> batches(List<Source> files) {
    List<List<Source>> batches = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int end = 1; end <= files.size(); end++) {
      bytes += files.get(end - 1).file().sizeBytes();
      if (bytes >= BATCH_BYTES || end - start == BATCH_FILES || end == files.size()) {
        batches.add(files.subList(start, end));
        start = end;
        bytes = 0;
      }
    }
    return batches;
  }
}
