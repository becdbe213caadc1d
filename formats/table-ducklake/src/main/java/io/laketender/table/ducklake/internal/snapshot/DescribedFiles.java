package io.laketender.table.ducklake.internal.snapshot;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.model.ClaimedStatistics;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the catalog says of the contents of data files, for a full {@code verify} to test. */
public final class DescribedFiles {
  private final Sql sql;
  private final Map<Long, List<ClaimedStatistics>> claimsByFile;
  private final Map<Long, TableDefinition> definitions = new HashMap<>();

  public DescribedFiles(Sql sql) {
    this.sql = sql;
    claimsByFile =
        sql
            .query(
                "SELECT data_file_id, column_id, value_count, null_count, min_value, max_value FROM"
                    + " {file_column_stats}",
                row ->
                    Map.entry(
                        row.number("data_file_id"),
                        new ClaimedStatistics(
                            row.number("column_id"),
                            row.optionalNumber("value_count"),
                            row.optionalNumber("null_count"),
                            row.optionalText("min_value"),
                            row.optionalText("max_value"))))
            .stream()
            .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
  }

  /** The check of one file, which needs the catalog no more. */
  public Consumer<ParquetFiles> checkOf(DataFileRow row, Location location) {
    TableDefinition definition =
        definitions.computeIfAbsent(row.tableId(), id -> new TableDefinition(sql, id));
    Long mappingId = row.mappingId();
    if (mappingId != null && !definition.knowsMapping(mappingId)) {
      return files ->
          files.verify(location, row.sizeBytes(), row.footerSize(), row.rowCount(), true);
    }
    DataFile file =
        new DataFile(
            location,
            row.sizeBytes(),
            row.rowCount(),
            0L,
            row.lifetime().begin(),
            mappingId == null ? null : definition.mapping(mappingId),
            null,
            List.of());
    List<Column> columns = definition.columnsAt(row.lifetime().begin());
    List<ClaimedStatistics> claims = claimsByFile.getOrDefault(row.id(), List.of());
    return files -> files.verify(file, row.footerSize(), columns, claims);
  }
}
