package io.laketender.format.parquet.internal.model;

import java.util.Collection;

/**
 * One level of a table's partitioning.
 *
 * @param transform {@code identity}; {@code year}, {@code month}, {@code day} or {@code hour}, with
 *     or without {@code epoch_} in front; or {@code bucket(N)}
 */
public record PartitionKey(long columnId, String transform) {
  /** The key of this level's folders, given those of the levels above. */
  public String folderKey(String columnName, Collection<String> taken) {
    String key = transform.equals("identity") ? columnName : transform.replaceFirst("\\(.*", "");
    return taken.contains(key) ? key + "_" + columnName : key;
  }
}
