package io.laketender.table.ducklake.internal.snapshot;

import static java.util.Objects.requireNonNullElse;

import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.table.ducklake.internal.catalog.Partition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Picks the files of the partitions that the option {@code partition} names. */
record PartitionFilter(Map<String, String> wanted, TableDefinition definition) {
  private static final String NULL_IN_PATHS = "__HIVE_DEFAULT_PARTITION__";

  boolean includes(Partition partition) {
    return wanted.entrySet().stream()
        .allMatch(pair -> has(partition, pair.getKey(), pair.getValue()));
  }

  /** The wanted keys that the table has never been partitioned by. */
  List<String> unknownKeys() {
    return wanted.keySet().stream()
        .filter(
            name ->
                definition.partitionings().stream()
                    .flatMap(partitioning -> partitioning.keys().stream())
                    .noneMatch(key -> isNamed(key, name)))
        .sorted()
        .toList();
  }

  private boolean has(Partition partition, String name, String value) {
    List<PartitionKey> keys =
        definition.partitionings().stream()
            .filter(partitioning -> Objects.equals(partitioning.id(), partition.id()))
            .flatMap(partitioning -> partitioning.keys().stream())
            .toList();
    return IntStream.range(0, Math.min(keys.size(), partition.values().size()))
        .anyMatch(
            index ->
                isNamed(keys.get(index), name)
                    && value.equals(
                        requireNonNullElse(partition.values().get(index), NULL_IN_PATHS)));
  }

  /** A key goes by its column if untransformed, else as {@code year} or {@code year(column)}. */
  private boolean isNamed(PartitionKey key, String name) {
    String column = definition.columnName(key.columnId()).orElse("");
    String transform = key.transform().replaceFirst("\\(.*", "");
    return transform.equals("identity")
        ? name.equalsIgnoreCase(column)
        : name.equalsIgnoreCase(transform) || name.equalsIgnoreCase(transform + "(" + column + ")");
  }
}
