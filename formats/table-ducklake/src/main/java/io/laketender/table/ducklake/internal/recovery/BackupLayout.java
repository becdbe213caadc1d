package io.laketender.table.ducklake.internal.recovery;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a backup keeps a lake's files. All lie below its one data path, under relative paths, so
 * that the backup can be moved. A path that is like that already stays as it is.
 */
final class BackupLayout {
  static final String CATALOG = "catalog.ducklake";
  private static final String DATA = "data";
  private static final Pattern EMPTY_OR_DOTTED_FOLDER = Pattern.compile("(^|/)\\.{0,2}/");

  private final DataPath source;
  private final DataPath copy;
  private final Map<Long, LakeTable> tables;
  private final Map<Long, StoredPath> schemas = new HashMap<>();
  private final List<Registered> files = new ArrayList<>();

  /** A row of the catalog's table {@code kind}. */
  private record Registered(String kind, long id, long tableId, StoredPath path) {}

  BackupLayout(Session session, Location backup) {
    Sql sql = session.sql();
    source = session.dataPath();
    copy = new DataPath(backup.resolve(DATA));
    tables = LakeTable.byId(LakeTable.all(sql));
    sql.query(
            "SELECT schema_id, path, path_is_relative FROM {schema} ORDER BY begin_snapshot",
            row -> Map.entry(row.number("schema_id"), StoredPath.of(row, "path")))
        .forEach(schema -> schemas.put(schema.getKey(), schema.getValue()));
    DataFileRow.all(sql)
        .forEach(
            file -> files.add(new Registered("data_file", file.id(), file.tableId(), file.path())));
    DeleteFileRow.all(sql)
        .forEach(
            file ->
                files.add(new Registered("delete_file", file.id(), file.tableId(), file.path())));
    files.removeIf(file -> !tables.containsKey(file.tableId()));
  }

  /** The folders that the lake writes to. */
  Set<Location> sourceFolders() {
    return Stream.concat(
            Stream.of(source.root()),
            Stream.concat(
                    schemas.values().stream(), tables.values().stream().map(LakeTable::folder))
                .filter(folder -> !staysInside(folder))
                .map(source::resolve))
        .collect(Collectors.toSet());
  }

  /** Each checked file with its place, or its places if it is registered several times. */
  List<Recovery.Copy> copies(List<Verifiable.FileCheck> checks) {
    Map<Location, Verifiable.FileCheck> byLocation =
        checks.stream().collect(Collectors.toMap(Verifiable.FileCheck::location, check -> check));
    Map<Location, Recovery.Copy> byPlace = new LinkedHashMap<>();
    for (Registered file : files) {
      Verifiable.FileCheck check = byLocation.get(locate(file));
      if (check != null) {
        Location place = copy.resolve(pathInCopy(file).under(folderInCopy(tableOf(file))));
        byPlace.put(place, new Recovery.Copy(check, place));
      }
    }
    return List.copyOf(byPlace.values());
  }

  /** Makes a copy of the catalog name the backup's files, and none of the source's. */
  void applyTo(Sql catalog) {
    catalog.execute("UPDATE {metadata} SET value = ? WHERE key = 'data_path'", copy.root() + "/");
    // They are not copied, and a cleanup of the backup must never follow one into the source.
    catalog.execute("DELETE FROM {files_scheduled_for_deletion}");
    schemas.forEach(
        (id, path) -> {
          if (!staysInside(path)) {
            setPath(catalog, "schema", id, schemaInCopy(id));
          }
        });
    tables.values().stream()
        .filter(table -> !staysInside(table.folder()))
        .forEach(table -> setPath(catalog, "table", table.id(), newFolder("table", table.id())));
    files.stream()
        .filter(file -> !pathInCopy(file).equals(file.path()))
        .forEach(file -> setPath(catalog, file.kind(), file.id(), pathInCopy(file)));
  }

  private LakeTable tableOf(Registered file) {
    return requireNonNull(tables.get(file.tableId()));
  }

  private Location locate(Registered file) {
    return source.resolve(file.path().under(tableOf(file).folder()));
  }

  private StoredPath schemaInCopy(long id) {
    StoredPath path = requireNonNull(schemas.get(id));
    return staysInside(path) ? path : newFolder("schema", id);
  }

  private StoredPath folderInCopy(LakeTable table) {
    return staysInside(table.folder())
        ? table.folder()
        : newFolder("table", table.id()).under(schemaInCopy(table.schemaId()));
  }

  /**
   * A name that a user chose may be given to another file later, so such a file goes by its id. Its
   * folders of the form {@code key=value} stay, since they may hold the values of a column.
   */
  private StoredPath pathInCopy(Registered file) {
    if (staysInside(file.path()) && file.path().fileName().startsWith("ducklake-")) {
      return file.path();
    }
    Location location = locate(file);
    String partitions =
        Stream.of(location.parent().path().split("/"))
            .filter(name -> name.contains("="))
            .map(name -> name + "/")
            .collect(Collectors.joining());
    return new StoredPath(partitions + location.name(), true).under(newFolder("added", file.id()));
  }

  private static StoredPath newFolder(String kind, long id) {
    return new StoredPath(kind + "-" + id + "/", true);
  }

  private static boolean staysInside(StoredPath path) {
    return path.relative() && !EMPTY_OR_DOTTED_FOLDER.matcher(path.text()).find();
  }

  private static void setPath(Sql catalog, String kind, long id, StoredPath path) {
    catalog.execute(
        "UPDATE {%1$s} SET path = ?, path_is_relative = true WHERE %1$s_id = ?".formatted(kind),
        path.text(),
        id);
  }
}
