package io.laketender.testsupport.ducklake;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** SQL that reads one data file as the table's columns. */
final class DataFileScan {
  private static final long ROW_ID_FIELD = 2147483540;
  private static final long SNAPSHOT_ID_FIELD = 2147483539;

  private final Row file;
  private final Path path;
  private final List<Row> mapping;
  private final Stored stored;

  DataFileScan(Database duckDb, Catalog catalog, Row file) {
    this.file = file;
    path = catalog.pathOf(file);
    Long mappingId = file.optionalNumber("mapping_id");
    mapping = mappingId == null ? List.of() : catalog.rows("name_mapping", "mapping_id", mappingId);
    Stored schema =
        Stored.parse(
            duckDb
                .query(
                    "SELECT name, type, num_children, converted_type, field_id FROM parquet_schema(%s)"
                        .formatted(Database.literal(path)))
                .iterator());
    stored = mappingId == null ? schema : schema.mapped(mapping, null);
  }

  String from() {
    return "read_parquet(%s, hive_partitioning = false) AS stored"
        .formatted(Database.literal(path));
  }

  boolean holds(Field field) {
    return stored.child(field.id()).isPresent();
  }

  boolean embedsSnapshotIds() {
    return stored.child(SNAPSHOT_ID_FIELD).isPresent();
  }

  /** The leaf as it was written: a float that was promoted since has a float's statistics. */
  Field asWritten(Field leaf) {
    return stored.holdsAsFloat(leaf.id())
        ? new Field(leaf.id(), leaf.name(), "float32", null, List.of())
        : leaf;
  }

  String rowId() {
    return embedded(ROW_ID_FIELD)
        .orElse(Database.literal(file.optionalNumber("row_id_start")) + " + file_row_number");
  }

  String snapshotId() {
    return embedded(SNAPSHOT_ID_FIELD).orElse(file.text("begin_snapshot"));
  }

  String value(Field field) {
    return mapping.stream()
        .filter(row -> row.flag("is_partition") && row.has("target_field_id", field.id()))
        .findFirst()
        .map(
            row ->
                field.cast(
                    "url_decode(nullif(regexp_extract(%s, %s, 1), '__HIVE_DEFAULT_PARTITION__'))"
                        .formatted(
                            Database.literal(path),
                            Database.literal("/" + row.text("source_name") + "=([^/]*)/"))))
        .orElseGet(() -> stored.read(field, "stored"));
  }

  private Optional<String> embedded(long fieldId) {
    return stored.child(fieldId).map(column -> Database.identifier(column.name()));
  }
}
