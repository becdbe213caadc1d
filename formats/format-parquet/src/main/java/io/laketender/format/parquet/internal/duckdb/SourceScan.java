package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.HivePath;
import io.laketender.format.parquet.internal.model.NameMapping;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.Source;
import io.laketender.format.parquet.internal.source.SourceGroup;
import io.laketender.format.parquet.internal.source.StoredField;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stages inputs and reads their live rows as one relation: the table's and the embedded columns
 * under their {@linkplain Sql#working working names}, and the two that give the input order.
 */
public final class SourceScan {
  private static final int VECTOR_ROWS = 2048;
  private static final String INPUT = Sql.identifier("laketender#input");
  private static final String POSITION = Sql.identifier("laketender#position");

  static final String INPUT_ORDER = INPUT + ", " + POSITION;

  private record Staged(int number, Source source, Path path) {}

  /** Files that one call of {@code read_parquet} can read. */
  private record Family(Source.Shape shape, @Nullable List<NameMapping> mapping) {}

  private SourceScan() {}

  /**
   * A workspace that can hold a row group of the inputs, or one of DuckDB's vectors of their rows.
   */
  public static Workspace workspace(
      FileAccess access, Location directory, List<Source> sources, int threads, long memory) {
    var bytes =
        sources.stream()
            .flatMap(source -> source.groups().stream())
            .mapToLong(SourceGroup::uncompressedLength)
            .summaryStatistics();
    return Workspace.of(
        access,
        directory,
        Math.max(bytes.getMax(), Math.min(bytes.getSum(), VECTOR_ROWS * bytesPerRow(sources))),
        bytes.getSum(),
        threads,
        memory);
  }

  static long uncompressedBytes(List<Source> sources) {
    return sources.stream()
        .flatMap(source -> source.groups().stream())
        .mapToLong(SourceGroup::uncompressedLength)
        .sum();
  }

  /** Uncompressed, on average. */
  public static long bytesPerRow(List<Source> sources) {
    return uncompressedBytes(sources)
        / Math.max(1, sources.stream().mapToLong(source -> source.file().rowCount()).sum());
  }

  public static String of(
      FileAccess access, Workspace workspace, List<Column> columns, List<Source> sources) {
    List<Staged> staged =
        access.readAll(
            IntStream.range(0, sources.size()).boxed().toList(),
            number ->
                new Staged(
                    number, sources.get(number), workspace.stage(sources.get(number).input())));
    String rows =
        staged.stream()
            .collect(
                Collectors.groupingBy(
                    input -> new Family(input.source.shape(), input.source.file().mapping()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .entrySet()
            .stream()
            .map(family -> select(workspace, family.getKey(), family.getValue(), columns))
            .collect(joining(" UNION ALL "));
    if (sources.stream().allMatch(source -> source.deleted().isEmpty())) {
      return "(" + rows + ")";
    }
    return "(FROM (%s) ANTI JOIN %s USING (%s))"
        .formatted(rows, deleted(workspace, sources), INPUT_ORDER);
  }

  private static String select(
      Workspace workspace, Family family, List<Staged> inputs, List<Column> columns) {
    StoredField root = family.shape.root();
    Projection projection = new Projection(root, SourceScan::stored, family.mapping);
    List<String> select = new ArrayList<>();
    for (int position = 0; position < columns.size(); position++) {
      Column column = columns.get(position);
      Optional<String> fromPath =
          pathKey(family, column)
              .map(
                  key ->
                      Sql.cast(
                          perFile(
                              inputs,
                              "VARCHAR",
                              input -> HivePath.value(input.source.file().location(), key, column)),
                          column));
      select.add(fromPath.orElse(projection.read(column, position)) + " AS " + Sql.working(column));
    }
    select.add(
        embedded(
            root,
            EmbeddedColumn.ROW_ID,
            () ->
                perFile(inputs, "BIGINT", input -> input.source.rowIdStart())
                    + " + file_row_number"));
    select.add(
        embedded(
            root,
            EmbeddedColumn.SNAPSHOT_ID,
            () -> perFile(inputs, "BIGINT", input -> input.source.file().beginSnapshot())));
    select.add(perFile(inputs, "INTEGER", Staged::number) + " AS " + INPUT);
    select.add("file_row_number AS " + POSITION);
    // Renamed, a stored column cannot hide file_index or file_row_number.
    String names =
        IntStream.range(0, root.children().size())
            .mapToObj(SourceScan::stored)
            .collect(joining(", "));
    return "SELECT %s FROM %s AS files(%s)"
        .formatted(
            String.join(", ", select),
            workspace.read(inputs.stream().map(Staged::path).toList()),
            names);
  }

  private static Optional<String> pathKey(Family family, Column column) {
    return Stream.ofNullable(family.mapping)
        .flatMap(List::stream)
        .filter(entry -> entry.fromPath() && entry.columnId() == column.id())
        .map(NameMapping::sourceName)
        .findFirst();
  }

  private static String embedded(
      StoredField root, EmbeddedColumn embedded, Supplier<String> otherwise) {
    Column column = embedded.column();
    OptionalInt index = root.indexOf(column.id());
    return Sql.cast(index.isPresent() ? stored(index.getAsInt()) : otherwise.get(), column)
        + " AS "
        + Sql.working(column);
  }

  private static String perFile(
      List<Staged> inputs, String type, Function<Staged, @Nullable Object> value) {
    return "(%s::%s[])[file_index::BIGINT + 1]"
        .formatted(Sql.list(inputs.stream().map(value)), type);
  }

  private static String stored(int index) {
    return "stored" + index;
  }

  private static String deleted(Workspace workspace, List<Source> sources) {
    return workspace.load(
        INPUT + " INTEGER, " + POSITION + " BIGINT",
        appender -> {
          for (int number = 0; number < sources.size(); number++) {
            for (int position : sources.get(number).deleted()) {
              appender.beginRow().append(number).append((long) position).endRow();
            }
          }
        });
  }
}
