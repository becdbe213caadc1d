package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.source.StoredField;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Catalog statistics for a file that DuckDB wrote, from what it reported and from recounting. */
final class ReportedStatistics {
  private final Workspace workspace;
  private final Path file;
  private final Footer footer;
  private final Map<?, ?> reported;

  ReportedStatistics(Workspace workspace, Path file, Footer footer, Map<?, ?> reported) {
    this.workspace = workspace;
    this.file = file;
    this.footer = footer;
    this.reported = reported;
  }

  List<ColumnStatistics> of(List<Column> columns) {
    String rows = workspace.read(List.of(file));
    return columns.stream()
        .flatMap(
            column -> {
              String name = Sql.identifier(column.name());
              return leaves(
                  column,
                  List.of(column.name()),
                  "(SELECT %s AS value FROM %s)".formatted(name, rows));
            })
        .toList();
  }

  static String key(List<String> path) {
    return path.stream().map(Sql::identifier).collect(joining("."));
  }

  /** In {@code values}, a null or empty parent is one null of each leaf below it. */
  private Stream<ColumnStatistics> leaves(Column column, List<String> path, String values) {
    List<Column> children = column.children();
    String items =
        "(SELECT unnest(CASE WHEN len(%1$s) > 0 THEN %1$s ELSE [NULL] END) AS value FROM %2$s)";
    return switch (column.type()) {
      case "struct" ->
          children.stream()
              .flatMap(
                  child ->
                      leaves(
                          child,
                          below(path, child.name()),
                          "(SELECT struct_extract(value, %s) AS value FROM %s)"
                              .formatted(Sql.literal(child.name()), values)));
      case "list" ->
          leaves(children.get(0), below(path, "element"), items.formatted("value", values));
      case "map" ->
          Stream.concat(
              leaves(
                  children.get(0), below(path, "key"), items.formatted("map_keys(value)", values)),
              leaves(
                  children.get(1),
                  below(path, "value"),
                  items.formatted("map_values(value)", values)));
      default -> Stream.of(leaf(column, path, values));
    };
  }

  /** DuckDB miscounts nulls below some nested structs, and counts nothing for a few types. */
  private ColumnStatistics leaf(Column leaf, List<String> path, String values) {
    ScalarType type = ScalarType.of(leaf);
    ReportedColumn column =
        new ReportedColumn(
            reported.get(key(path)) instanceof Map<?, ?> entries ? entries : Map.of());
    record Counts(long values, long nulls) {}
    Counts counts =
        path.size() == 1 && column.number("num_values") > 0
            ? new Counts(column.values(), column.nulls())
            : workspace
                .query(
                    "SELECT count(value), count(*) - count(value) FROM " + values,
                    row -> new Counts(row.getLong(1), row.getLong(2)))
                .get(0);
    if (type == ScalarType.VARIANT) {

      return new VariantSummary(StoredField.of(footer.metadata().getSchema()), reported)
          .of(leaf, path, counts.values, counts.nulls);
    }
    return (type == ScalarType.TIMETZ ? column.withoutBounds() : column)
        .toStatistics(
            leaf.id(),
            counts.values,
            counts.nulls,
            type == ScalarType.GEOMETRY ? geometry(column) : null);
  }

  private static String geometry(ReportedColumn column) {
    String box =
        Stream.of("xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "mmin", "mmax")
            .map(
                edge -> {
                  String value = column.text("bbox_" + edge);
                  return "\"%s\": %s"
                      .formatted(edge, value != null && value.matches("-?\\d.*") ? value : "null");
                })
            .collect(joining(", "));
    String types =
        Pattern.compile("\\w+")
            .matcher(Objects.toString(column.text("geo_types"), ""))
            .results()
            .map(name -> '"' + name.group() + '"')
            .sorted()
            .collect(joining(", "));
    return "{\"bbox\": {%s}, \"types\": [%s]}".formatted(box, types);
  }

  static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
