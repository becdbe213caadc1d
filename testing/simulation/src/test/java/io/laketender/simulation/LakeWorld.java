package io.laketender.simulation;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.TableFormat;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.DuckLakeTableFormat;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.RowSet;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A DuckLake of one table with an SQLite catalog, which {@link LakeReader} judges. */
final class LakeWorld implements World {
  private enum Step {
    INSERT,
    INLINED_INSERT,
    DELETE,
    INLINED_DELETE,
    UPDATE,
    HOT_UPDATE,
    SLOW_INSERT,
    SLOW_DELETE,
    SLOW_INLINED_DELETE,
    ADD_COLUMN,
    DROP_COLUMN
  }

  /** All that rows are read from: the counts of changes to the catalog, and the files. */
  private record State(List<Database.Values> changes, Set<ObjectInfo> files) {}

  private static final LakeCase TEMPLATE = LakeCase.named("merge_nothing_to_do");
  private static final String CATALOG_FILE = "catalog.sqlite";
  private static final byte[] EMPTY_CATALOG = emptyCatalog();

  private final Path folder = newFolder();
  private final String url =
      "jdbc:sqlite:" + folder.resolve(CATALOG_FILE) + "?synchronous=OFF&journal_mode=MEMORY";
  private final InMemoryStore store;
  private final Model model;
  private final Dice dice;
  private final Database catalog;
  private final LakeFiles files;
  private final LakeWriter writer;
  private final Map<Long, List<Row>> lastRows = new HashMap<>();
  private State lastState;
  private LakeContents lastContents;
  private Runnable begun = () -> {};

  LakeWorld(Means means) {
    store = means.store();
    model = means.model();
    dice = means.dice();
    Unchecked.run(() -> Files.write(folder.resolve(CATALOG_FILE), EMPTY_CATALOG));
    catalog = Database.open(url);
    files = new LakeFiles(store, folder);
    writer = new LakeWriter(means, catalog, files);
  }

  Database catalog() {
    return catalog;
  }

  @Override
  public String target() {
    return "ducklake:simulated";
  }

  @Override
  public TableFormat format(Run run) {
    return DuckLakeTableFormat.over(
        "simulated", run.through(() -> Database.open(url).connection()));
  }

  @Override
  public List<Fault.Scope> faultScopes() {
    return List.of(
        Fault.Scope.STORAGE_CALL,
        Fault.Scope.STORAGE_CHANGE,
        Fault.Scope.CATALOG_CALL,
        Fault.Scope.CATALOG_COMMIT);
  }

  @Override
  public Options randomCompaction() {
    Options options =
        Options.none()
            .with(DuckLakeOptions.DELETE_THRESHOLD, dice.pick(List.of(0.01, 0.4)))
            .with(DuckLakeOptions.TARGET_FILE_SIZE, dice.pick(List.of(1000L, 1L << 20)))
            .with(CommonOptions.COMMIT_BATCH_BYTES, dice.pick(List.of(1L, 1L << 30)))
            .with(CommonOptions.NUM_THREADS, dice.pick(List.of(1L, 1L, 2L)));
    return dice.oneIn(4)
        ? options.with(DuckLakeOptions.COMPACT_ONLY, DuckLakeOptions.Compaction.FLUSH)
        : options;
  }

  @Override
  public Options randomCleanup() {
    return Options.none().with(DuckLakeOptions.CLEANUP_ALL, dice.oneIn(2));
  }

  @Override
  public void neglect() {
    IntStream.range(0, 4).forEach(insert -> writer.insert(insert == 3).run());
    writer.delete(List.of(0L), true, false).run();
    writer.delete(List.of(1L), false, true).run();
  }

  @Override
  public Options thoroughCompaction() {
    return Options.none()
        .with(DuckLakeOptions.DELETE_THRESHOLD, 0.01)
        .with(CommonOptions.COMMIT_BATCH_BYTES, 1L)
        .with(CommonOptions.NUM_THREADS, 1L);
  }

  @Override
  public String write(List<Run> running) {
    return catalog.inTransaction(this::takeStep);
  }

  private String takeStep() {
    finishWriting();
    Step step = dice.oneIn(5) ? Step.INSERT : dice.pick(List.of(Step.values()));
    List<Long> ids = dice.some(model.latest().stream().map(Row::id).toList());
    switch (step) {
      case INSERT -> writer.insert(false).run();
      case INLINED_INSERT -> writer.insert(true).run();
      case DELETE -> writer.delete(ids, true, false).run();
      case INLINED_DELETE -> writer.delete(ids, false, false).run();
      case UPDATE -> writer.delete(ids, dice.oneIn(2), true).run();
      case HOT_UPDATE -> writer.delete(model.hotRow(), false, true).run();
      case SLOW_INSERT -> begun = writer.insert(dice.oneIn(3));
      case SLOW_DELETE -> begun = writer.delete(ids, true, dice.oneIn(2));
      case SLOW_INLINED_DELETE -> begun = writer.delete(ids, false, dice.oneIn(2));
      case ADD_COLUMN -> writer.addColumn();
      case DROP_COLUMN -> writer.dropColumn();
    }
    return step.name();
  }

  @Override
  public void beginAppend() {
    finishWriting();
    begun = writer.insert(false);
  }

  @Override
  public void updateHotRow() {
    catalog.inTransaction(
        () -> {
          writer.delete(model.hotRow(), false, true).run();
          return this;
        });
  }

  @Override
  public Set<Location> filesOf(long version) {
    return new LakeContents(catalog, files).filesAt(version).collect(toSet());
  }

  @Override
  public void finishWriting() {
    begun.run();
    begun = () -> {};
  }

  @Override
  public NavigableSet<Long> versions() {
    return catalog.query("SELECT snapshot_id FROM ducklake_snapshot").stream()
        .map(snapshot -> snapshot.number("snapshot_id"))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public Map<Long, List<Row>> read(Set<Long> versions) {
    State now =
        new State(
            catalog.query("SELECT total_changes(), data_version FROM pragma_data_version"),
            store.list(LakeFiles.DATA_PATH).collect(toSet()));
    if (!now.equals(lastState)) {
      lastState = now;
      lastContents = catalog.inTransaction(() -> new LakeContents(catalog, files));
      lastRows.clear();
    }
    for (long version : versions) {
      lastRows.computeIfAbsent(
          version,
          same -> Row.sorted(lastContents.rowsAt(version).stream().map(LakeContents.Stored::row)));
    }
    return Map.copyOf(lastRows);
  }

  @Override
  public Map<Long, List<Row>> judge(Set<Long> versions, Path emptyFolder) {
    try (TestLake copy = TEMPLATE.load(CatalogKind.SQLITE, emptyFolder)) {
      Unchecked.run(
          () ->
              Files.copy(
                  folder.resolve(CATALOG_FILE),
                  emptyFolder.resolve(CATALOG_FILE),
                  StandardCopyOption.REPLACE_EXISTING));
      Copies.toDisk(store, LakeFiles.DATA_PATH, copy.dataPath());
      copy.execute("UPDATE ducklake_metadata SET value = 'data/' WHERE key = 'data_path'");
      Map<History.View, RowSet> read = LakeReader.history(copy).rows();
      return versions.stream()
          .collect(
              toMap(version -> version, version -> rows(read.get(new History.View(version, 1)))));
    }
  }

  @Override
  public Set<Location> reachable() {
    LakeContents contents = new LakeContents(catalog, files);
    return versions().stream().flatMap(contents::filesAt).collect(toSet());
  }

  @Override
  public Set<Location> known() {
    Stream<Location> scheduled =
        catalog.query("SELECT path FROM ducklake_files_scheduled_for_deletion").stream()
            .map(file -> LakeFiles.DATA_PATH.resolve(file.text("path")));
    return Stream.concat(reachable().stream(), scheduled).collect(toSet());
  }

  @Override
  public void close() {
    catalog.close();
    org.assertj.core.util.Files.delete(folder.toFile());
  }

  /** A line is the row's id, its snapshot and its values. */
  private static List<Row> rows(RowSet set) {
    List<Row> rows = new ArrayList<>();
    for (String line : set.lines()) {
      String[] cells = line.split("\\|", -1);
      Row row = new Row(Map.of(Row.ID, Long.valueOf(cells[0])));
      for (int index = 2; index < cells.length; index++) {
        int column = Integer.parseInt(set.columns().get(index).substring(1));
        row = row.with(column, cells[index].equals("\\N") ? null : Long.valueOf(cells[index]));
      }
      rows.add(row);
    }
    return Row.sorted(rows.stream());
  }

  /** A catalog as the extension made it, cut back to an empty table of two integer columns. */
  private static byte[] emptyCatalog() {
    Path scratch = newFolder();
    try (TestLake lake = TEMPLATE.load(CatalogKind.SQLITE, scratch)) {
      lake.execute(
          """
          UPDATE ducklake_metadata SET value = '%s/' WHERE key = 'data_path';
          UPDATE ducklake_column SET column_name = 'c' || column_id, column_type = 'int64';
          DELETE FROM ducklake_snapshot WHERE snapshot_id <> 1;
          DELETE FROM ducklake_snapshot_changes WHERE snapshot_id <> 1;
          UPDATE ducklake_snapshot SET snapshot_time = '2026-01-01 00:00:00+00';
          DELETE FROM ducklake_data_file;
          DELETE FROM ducklake_file_column_stats;
          UPDATE ducklake_table_stats SET record_count = 0, next_row_id = 0, file_size_bytes = 0;
          UPDATE ducklake_table_column_stats SET contains_null = 1, min_value = '0', max_value = '999';
          CREATE TABLE ducklake_inlined_delete_1 (file_id BIGINT, row_id BIGINT, begin_snapshot BIGINT)
          """
              .formatted(LakeFiles.DATA_PATH));
      return Unchecked.get(() -> Files.readAllBytes(scratch.resolve(CATALOG_FILE)));
    } finally {
      org.assertj.core.util.Files.delete(scratch.toFile());
    }
  }

  private static Path newFolder() {
    return org.assertj.core.util.Files.newTemporaryFolder().toPath();
  }
}
