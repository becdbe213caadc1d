package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.NameMapping;
import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's columns, partitioning and order, through all its versions. */
public final class TableDefinition {
  private record ColumnRow(
      long id,
      @Nullable Long parentId,
      Lifetime lifetime,
      String name,
      String type,
      @Nullable String initialDefault) {}

  private record MappingRow(
      long mappingId,
      String type,
      long id,
      @Nullable Long parentId,
      String sourceName,
      long columnId,
      boolean fromPath) {}

  /** One way in which the table has been partitioned. */
  record Partitioning(long id, Lifetime lifetime, List<PartitionKey> keys) {}

  private final List<ColumnRow> columns;
  private final NavigableMap<Long, Long> versionsByFirstSnapshot = new TreeMap<>();
  private final NavigableSet<Long> changes = new TreeSet<>();
  private final Map<Long, List<MappingRow>> mappings;
  private final List<Partitioning> partitionings;
  private final List<SortKey> sortKeys;

  TableDefinition(Sql sql, long tableId) {
    columns = columnRows(sql, tableId);
    mappings = mappingRows(sql, tableId).stream().collect(groupingBy(MappingRow::mappingId));
    partitionings = partitionings(sql, tableId);
    sortKeys = sortKeys(sql, tableId);
    sql.queryTable(
            "SELECT table_id, begin_snapshot, schema_version FROM {schema_versions} WHERE table_id"
                + " = ?",
            row -> Map.entry(row.number("begin_snapshot"), row.number("schema_version")),
            tableId)
        .forEach(version -> versionsByFirstSnapshot.put(version.getKey(), version.getValue()));
    changes.addAll(versionsByFirstSnapshot.keySet());
    // A migrated lake may lack versions, so the columns' own bounds count too.
    for (ColumnRow column : columns) {
      changes.add(column.lifetime().begin());
      Optional.ofNullable(column.lifetime().end()).ifPresent(changes::add);
    }
  }

  /** The columns that a table of inlined rows was made for. */
  public static List<Column> columnsOf(Sql sql, InlinedTable inlined) {
    TableDefinition table = new TableDefinition(sql, inlined.tableId());
    return table.columnsAt(table.startOfVersion(inlined.schemaVersion()));
  }

  /** The first snapshot of the schema that holds at {@code snapshot}. */
  long schemaStart(long snapshot) {
    return requireNonNullElse(changes.floor(snapshot), snapshot);
  }

  /** The first snapshot of the schema that the table had when the lake's was at this version. */
  long startOfVersion(long schemaVersion) {
    return versionsByFirstSnapshot.descendingMap().entrySet().stream()
        .filter(version -> version.getValue() <= schemaVersion)
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseGet(changes::first);
  }

  List<Column> columnsAt(long snapshot) {
    return children(
        columns.stream()
            .filter(column -> column.lifetime().includes(snapshot))
            .collect(groupingBy(column -> Optional.ofNullable(column.parentId()))),
        Optional.empty());
  }

  /** The column's newest name. */
  Optional<String> columnName(long columnId) {
    return columns.stream()
        .filter(column -> column.id() == columnId)
        .max(comparingLong(column -> column.lifetime().begin()))
        .map(ColumnRow::name);
  }

  /** The current order, which new files get whatever their schema. */
  List<SortKey> sortKeys() {
    return sortKeys;
  }

  List<Partitioning> partitionings() {
    return partitionings;
  }

  Optional<Partitioning> partitioningAt(long snapshot) {
    return partitionings.stream()
        .filter(
            partitioning ->
                partitioning.lifetime().includes(snapshot) && !partitioning.keys().isEmpty())
        .findFirst();
  }

  boolean knowsMapping(long mappingId) {
    return mappings.containsKey(mappingId)
        && mappings.get(mappingId).get(0).type().equals("map_by_name");
  }

  List<NameMapping> mapping(long mappingId) {
    return mapped(mappings.getOrDefault(mappingId, List.of()), null);
  }

  private static List<Column> children(
      Map<Optional<Long>, List<ColumnRow>> byParent, Optional<Long> parent) {
    return byParent.getOrDefault(parent, List.of()).stream()
        .map(
            row ->
                new Column(
                    row.id(),
                    row.name(),
                    row.type(),
                    row.initialDefault(),
                    children(byParent, Optional.of(row.id()))))
        .toList();
  }

  private static List<NameMapping> mapped(List<MappingRow> rows, @Nullable Long parentId) {
    return rows.stream()
        .filter(row -> Objects.equals(row.parentId(), parentId))
        .map(
            row ->
                new NameMapping(
                    row.columnId(), row.sourceName(), row.fromPath(), mapped(rows, row.id())))
        .toList();
  }

  private static List<ColumnRow> columnRows(Sql sql, long tableId) {
    return sql.queryTable(
        """
        SELECT table_id, column_id, parent_column, begin_snapshot, end_snapshot, column_name, column_type, initial_default
        FROM {column} WHERE table_id = ? ORDER BY column_order, column_id
        """,
        row ->
            new ColumnRow(
                row.number("column_id"),
                row.optionalNumber("parent_column"),
                Lifetime.of(row),
                row.text("column_name"),
                row.text("column_type"),
                row.optionalText("initial_default")),
        tableId);
  }

  private static List<MappingRow> mappingRows(Sql sql, long tableId) {
    return sql.queryTable(
        """
        SELECT m.table_id, m.mapping_id, m.type, n.column_id, n.parent_column, n.source_name, n.target_field_id, n.is_partition
        FROM {column_mapping} m JOIN {name_mapping} n ON n.mapping_id = m.mapping_id
        WHERE m.table_id = ? ORDER BY n.column_id
        """,
        row ->
            new MappingRow(
                row.number("mapping_id"),
                row.text("type"),
                row.number("column_id"),
                row.optionalNumber("parent_column"),
                row.text("source_name"),
                row.number("target_field_id"),
                row.flag("is_partition")),
        tableId);
  }

  private static List<Partitioning> partitionings(Sql sql, long tableId) {
    Map<Long, List<PartitionKey>> keys =
        sql
            .queryTable(
                "SELECT table_id, partition_id, column_id, transform FROM {partition_column} WHERE"
                    + " table_id = ? ORDER BY partition_key_index",
                row ->
                    Map.entry(
                        row.number("partition_id"),
                        new PartitionKey(row.number("column_id"), row.text("transform"))),
                tableId)
            .stream()
            .collect(
                groupingBy(Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, toList())));
    return sql.queryTable(
        "SELECT table_id, partition_id, begin_snapshot, end_snapshot FROM {partition_info} WHERE"
            + " table_id = ?",
        row ->
            new Partitioning(
                row.number("partition_id"),
                Lifetime.of(row),
                keys.getOrDefault(row.number("partition_id"), List.of())),
        tableId);
  }

  /** Keys in another engine's dialect are passed over, as DuckDB does. */
  private static List<SortKey> sortKeys(Sql sql, long tableId) {
    return sql.queryTable(
        """
        SELECT s.table_id, e.expression, e.sort_direction, e.null_order
        FROM {sort_info} s JOIN {sort_expression} e ON e.sort_id = s.sort_id AND e.table_id = s.table_id
        WHERE s.table_id = ? AND s.end_snapshot IS NULL AND e.dialect = 'duckdb'
        ORDER BY e.sort_key_index
        """,
        row ->
            new SortKey(
                row.text("expression"),
                "DESC".equalsIgnoreCase(row.optionalText("sort_direction")),
                "NULLS_FIRST".equalsIgnoreCase(row.optionalText("null_order"))),
        tableId);
  }
}
