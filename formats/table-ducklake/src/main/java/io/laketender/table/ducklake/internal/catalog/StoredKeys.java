package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.joining;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The encryption keys in the catalog's rows of data files and delete files. */
public final class StoredKeys {
  private static final int IDS_PER_QUERY = 5_000;

  private StoredKeys() {}

  /** A file's path as stored, and its key; empty if the catalog has no valid one. */
  public record Entry(StoredPath path, Optional<FileKey> key) {}

  /** Of those data files and delete files that still have a row, by id. They share one counter. */
  public static Map<Long, Entry> of(Sql sql, List<Long> fileIds) {
    Map<Long, Entry> entries = new HashMap<>();
    for (List<Long> batch : Sql.batches(fileIds, IDS_PER_QUERY)) {
      String ids = batch.stream().map(String::valueOf).collect(joining(", "));
      for (String kind : List.of("data_file", "delete_file")) {
        sql.query(
                "SELECT %1$s_id AS id, path, path_is_relative, encryption_key FROM {%1$s} WHERE %1$s_id IN (%2$s)"
                    .formatted(kind, ids),
                row ->
                    Map.entry(
                        row.number("id"),
                        new Entry(
                            StoredPath.of(row, "path"),
                            Optional.ofNullable(row.optionalText("encryption_key"))
                                .flatMap(FileKey::parse))))
            .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
      }
    }
    return entries;
  }

  /** The keys of these files of a table, by their locations. */
  public static FileKeys ofFiles(Session session, LakeTable table, List<Long> ids) {
    if (!session.settings().isEncrypted()) {
      return FileKeys.NONE;
    }
    Map<Location, FileKey> keys = new HashMap<>();
    of(session.sql(), ids)
        .values()
        .forEach(
            file ->
                file.key()
                    .ifPresent(
                        key ->
                            keys.put(
                                session.dataPath().resolve(file.path().under(table.folder())),
                                key)));
    return FileKeys.of(keys);
  }
}
