package io.laketender.format.parquet.internal.model;

import java.util.List;
import java.util.stream.Stream;

/** The bookkeeping columns that follow a data file's own, in this order. */
public enum EmbeddedColumn {
  ROW_ID(2147483540, "_ducklake_internal_row_id"),
  SNAPSHOT_ID(2147483539, "_ducklake_internal_snapshot_id");

  private final int fieldId;
  private final String columnName;

  EmbeddedColumn(int fieldId, String columnName) {
    this.fieldId = fieldId;
    this.columnName = columnName;
  }

  public Column column() {
    return Column.of(fieldId, columnName, "int64");
  }

  public static List<Column> after(List<Column> columns, List<EmbeddedColumn> embedded) {
    return Stream.concat(columns.stream(), embedded.stream().map(EmbeddedColumn::column)).toList();
  }
}
