package io.laketender.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.testkit.InMemoryStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The Parquet files of a lake's one table, which DuckDB writes and reads through a scratch folder.
 */
final class LakeFiles {
  static final Location DATA_PATH = new Location(Simulation.SCHEME, "bucket", "lake");
  static final String ROW_ID = "_ducklake_internal_row_id";
  static final String SNAPSHOT_ID = "_ducklake_internal_snapshot_id";

  static final Database DUCKDB =
      Database.open("jdbc:duckdb:;autoinstall_known_extensions=false;threads=1");

  private final InMemoryStore store;
  private final Path scratch;
  private final Map<ObjectInfo, List<Database.Values>> contents = new HashMap<>();

  LakeFiles(InMemoryStore store, Path scratch) {
    this.store = store;
    this.scratch = scratch;
  }

  static Location locationOf(Database.Values file) {
    return DATA_PATH.resolve("main/t/" + file.text("path"));
  }

  /** The rows of the file that a row of the catalog names. */
  List<Database.Values> read(Database.Values file) {
    Location location = locationOf(file);
    ObjectInfo found =
        store
            .stat(location)
            .orElseThrow(() -> new AssertionError(location + " is needed but missing"));
    assertThat(found.size()).isEqualTo(file.number("file_size_bytes"));
    return contents.computeIfAbsent(
        found,
        same -> {
          Path copy = scratch.resolve(location.name());
          Unchecked.run(() -> Files.write(copy, store.readAll(location)));
          return DUCKDB.query("FROM read_parquet('%s', hive_partitioning = false)", copy);
        });
  }

  ObjectInfo writeRows(List<Row> rows, List<Integer> columns) {
    return write(
        "",
        rows.stream().map(row -> "(" + literals(row, columns) + ")"),
        columns.stream().map(column -> "c" + column).collect(joining(", ")),
        columns.stream().map(column -> "c" + column + ": " + column).collect(joining(", ")));
  }

  /** Writes positions, with the snapshot that deleted each if the file is {@code dated}. */
  ObjectInfo writeDeletes(SortedMap<Long, Long> snapshotByPosition, boolean dated) {
    String row = dated ? "('file', %d::BIGINT, %d::BIGINT)" : "('file', %d::BIGINT)";
    return write(
        "-delete",
        snapshotByPosition.entrySet().stream()
            .map(each -> row.formatted(each.getKey(), each.getValue())),
        "file_path, pos" + (dated ? ", " + SNAPSHOT_ID : ""),
        "file_path: 2147483646, pos: 2147483645"
            + (dated ? ", " + SNAPSHOT_ID + ": 2147483539" : ""));
  }

  static String literals(Row row, List<Integer> columns) {
    return columns.stream()
        .map(column -> "CAST(" + row.values().get(column) + " AS BIGINT)")
        .collect(joining(", "));
  }

  private ObjectInfo write(String suffix, Stream<String> rows, String names, String fieldIds) {
    Location location =
        DATA_PATH.resolve("main/t/ducklake-" + UUID.randomUUID() + suffix + ".parquet");
    Path copy = scratch.resolve(location.name());
    DUCKDB.execute(
        "COPY (FROM (VALUES %s) t(%s)) TO '%s' (FORMAT parquet, FIELD_IDS {%s})",
        rows.collect(joining(", ")), names, copy, fieldIds);
    store.put(location, Unchecked.get(() -> Files.readAllBytes(copy)));
    return store.stat(location).orElseThrow();
  }
}
