package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.FileNames;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.NewFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A data file that DuckDB has written into its workspace. */
public record StagedOutput(Path path, Footer footer, List<ColumnStatistics> statistics) {
  /** Files are closed between row groups, so these are kept to a share of the target size. */
  private static final int ROW_GROUPS_PER_FILE = 8;

  /** DuckDB holds a row group several times over while it writes it. */
  private static final int MEMORY_PER_ROW_GROUP = 8;

  /**
   * What to write.
   *
   * @param relation has the table's and the embedded columns under their working names
   * @param tieBreak the order of rows that the sort keys leave equal
   * @param bytesPerRow an estimate, uncompressed
   * @param fileBytes the size at which to start another file
   */
  public record Request(
      Layout layout,
      List<EmbeddedColumn> embedded,
      String relation,
      String tieBreak,
      long rows,
      long bytesPerRow,
      long fileBytes) {
    List<Column> columns() {
      return EmbeddedColumn.after(layout.columns(), embedded);
    }

    /** The same request on other rows, which are in this order. */
    Request on(String other, SortOrder order) {
      return new Request(
          new Layout(layout.columns(), order, layout.options(), layout.directory()),
          embedded,
          other,
          tieBreak,
          rows,
          bytesPerRow,
          fileBytes);
    }
  }

  public static List<StagedOutput> write(Workspace workspace, Request request) {
    return write(workspace, request, request.relation, SortedQuery.of(workspace, request));
  }

  /**
   * Writes the rows of {@code relation}, which the clauses of {@code ordered} give in their order.
   */
  static List<StagedOutput> write(
      Workspace workspace, Request request, String relation, String ordered) {
    String options =
        options(request, workspace.memory())
            + workspace.encryption().map(", ENCRYPTION_CONFIG "::concat).orElse("");
    List<StagedOutput> files = copyInOrder(workspace, request, ordered, options);
    List<Column> signed = NegativeZeros.in(workspace, relation, request.layout.columns());
    if (signed.isEmpty()
        || Digests.firstChanged(
                workspace,
                signed,
                request.embedded,
                relation,
                scan(workspace, files, request.columns()))
            .isEmpty()) {
      return files;
    }
    return copyInOrder(workspace, request, ordered, options + ", DICTIONARY_SIZE_LIMIT 0");
  }

  /** Where DuckDB starts new files by itself, several threads would mix their rows up. */
  private static List<StagedOutput> copyInOrder(
      Workspace workspace, Request request, String ordered, String options) {
    return request.fileBytes == Long.MAX_VALUE
        ? copy(workspace, request, ordered, options)
        : workspace.onOneThread(() -> copy(workspace, request, ordered, options));
  }

  private static List<StagedOutput> copy(
      Workspace workspace, Request request, String ordered, String options) {
    String select =
        request.columns().stream()
            .map(column -> Sql.working(column) + " AS " + Sql.identifier(column.name()))
            .collect(joining(", "));
    String copy =
        "COPY (SELECT %s %s) TO %s (%s)"
            .formatted(select, ordered, Sql.literal(workspace.folder().newFile()), options);
    return workspace
        .query(
            copy,
            row ->
                Map.entry(
                    Path.of(row.getString("filename")),
                    (Map<?, ?>) row.getObject("column_statistics")))
        .stream()
        .flatMap(file -> describe(workspace, request.layout, file.getKey(), file.getValue()))
        .toList();
  }

  /** DuckDB may end with a file that has no rows. */
  private static Stream<StagedOutput> describe(
      Workspace workspace, Layout layout, Path path, Map<?, ?> reported) {
    Footer footer = Footer.read(workspace.folder().open(path, Location.of(path)));
    if (footer.rows() == 0) {
      return Stream.empty();
    }
    return Stream.of(
        new StagedOutput(
            path,
            footer,
            new ReportedStatistics(workspace, path, footer, reported).of(layout.columns())));
  }

  /** The files' rows under their working names; a value that no longer fits its type is null. */
  public static String scan(Workspace workspace, List<StagedOutput> files, List<Column> columns) {
    String select =
        columns.stream()
            .map(
                column ->
                    "TRY_CAST(%s AS %s) AS %s"
                        .formatted(
                            Sql.identifier(column.name()), Sql.type(column), Sql.working(column)))
            .collect(joining(", "));
    return "(SELECT %s FROM %s)"
        .formatted(select, workspace.read(files.stream().map(StagedOutput::path).toList()));
  }

  public long rows() {
    return footer.rows();
  }

  public WrittenFile publish(
      Workspace workspace, FileAccess access, Location directory, @Nullable Long rowIdStart) {
    Location location = FileNames.dataFile(access.context(), directory);
    workspace.folder().publish(path, access, location);
    return NewFiles.describe(location, footer, rowIdStart, statistics);
  }

  private static String options(Request request, long memory) {
    WriteOptions options = request.layout.options();
    long groupBytes =
        Math.min(
            Math.min(memory / MEMORY_PER_ROW_GROUP, request.fileBytes / ROW_GROUPS_PER_FILE),
            Objects.requireNonNullElse(options.rowGroupBytes(), Long.MAX_VALUE));
    StringJoiner sql =
        new StringJoiner(", ").add("FORMAT parquet, RETURN_STATS, GEOPARQUET_VERSION 'NONE'");
    sql.add(
        "FIELD_IDS "
            + request.columns().stream()
                .map(column -> fieldIds(column.name(), column))
                .collect(joining(", ", "{", "}")));
    sql.add("COMPRESSION " + Sql.literal(options.compression()));
    sql.add("PARQUET_VERSION " + Sql.literal("V" + options.parquetVersion()));
    sql.add(
        "ROW_GROUP_SIZE "
            + Math.max(
                1,
                Math.min(options.rowGroupRows(), groupBytes / Math.max(1, request.bytesPerRow))));
    if (options.compressionLevel() != null && options.compression().equals("zstd")) {
      sql.add("COMPRESSION_LEVEL " + options.compressionLevel());
    }
    if (request.fileBytes < Long.MAX_VALUE) {
      sql.add("FILE_SIZE_BYTES " + Math.max(1, request.fileBytes - 2 * groupBytes));
    }
    return sql.toString();
  }

  private static String fieldIds(String name, Column column) {
    StringJoiner ids =
        new StringJoiner(", ", Sql.literal(name) + ": {", "}")
            .add("'__duckdb_field_id': " + column.id());
    List<Column> children = column.children();
    switch (column.type()) {
      case "list" -> ids.add(fieldIds("element", children.get(0)));
      case "map" ->
          ids.add(fieldIds("key", children.get(0))).add(fieldIds("value", children.get(1)));
      default -> children.forEach(child -> ids.add(fieldIds(child.name(), child)));
    }
    return ids.toString();
  }
}
