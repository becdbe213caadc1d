package io.laketender.table.ducklake.internal.snapshot;

import static java.util.stream.Collectors.groupingBy;

import io.laketender.format.parquet.internal.model.HivePath;
import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partition values of a table's files.
 *
 * <p>The catalog's are believed only if they have one value for each key. The extension gives an
 * adopted file all the values of one column under one key, and a catalog may have lost them. Then
 * the file's folders tell, from which the extension takes them too.
 */
final class PartitionLabels {
  private record Label(long fileId, long keyIndex, @Nullable String value) {}

  private PartitionLabels() {}

  /** By file id. A file whose partition is not known is left out. */
  static Map<Long, List<@Nullable String>> read(Sql sql, TableState state) {
    Map<Long, List<Label>> stored =
        sql
            .queryTable(
                "SELECT table_id, data_file_id, partition_key_index, partition_value FROM"
                    + " {file_partition_value} WHERE table_id = ? ORDER BY partition_key_index",
                row ->
                    new Label(
                        row.number("data_file_id"),
                        row.number("partition_key_index"),
                        row.optionalText("partition_value")),
                state.table().id())
            .stream()
            .collect(groupingBy(Label::fileId));
    Map<Long, List<@Nullable String>> values = new HashMap<>();
    for (LiveFile file : state.files().values()) {
      valuesOf(file.row(), stored.getOrDefault(file.id(), List.of()), state)
          .ifPresent(known -> values.put(file.id(), known));
    }
    return values;
  }

  private static Optional<List<@Nullable String>> valuesOf(
      DataFileRow file, List<Label> labels, TableState state) {
    if (file.partitionId() == null) {
      return Optional.of(List.of());
    }
    return state.definition().partitionings().stream()
        .filter(partitioning -> partitioning.id() == file.partitionId())
        .findFirst()
        .map(TableDefinition.Partitioning::keys)
        .flatMap(keys -> fromCatalog(labels, keys).or(() -> fromFolders(file, keys, state)));
  }

  private static Optional<List<@Nullable String>> fromCatalog(
      List<Label> labels, List<PartitionKey> keys) {
    List<@Nullable String> values = new ArrayList<>();
    for (Label label : labels) {
      if (label.keyIndex() != values.size()) {
        return Optional.empty();
      }
      values.add(label.value());
    }
    return values.size() == keys.size() ? Optional.of(values) : Optional.empty();
  }

  private static Optional<List<@Nullable String>> fromFolders(
      DataFileRow file, List<PartitionKey> keys, TableState state) {
    List<String> folderKeys = new ArrayList<>();
    for (PartitionKey key : keys) {
      folderKeys.add(
          key.folderKey(state.definition().columnName(key.columnId()).orElse(""), folderKeys));
    }
    return HivePath.values(state.locate(file.path()), folderKeys);
  }
}
