package io.laketender.table.ducklake.internal.recovery;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.DatedDeletes;
import io.laketender.format.parquet.internal.model.DeleteFile;
import io.laketender.format.parquet.internal.model.Deletion;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.DeleteFileRow;
import io.laketender.table.ducklake.internal.catalog.InlinedDeletes;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Lifetime;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotNote;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.StoredKeys;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What each retained snapshot did, and how many rows and files of the chosen tables it sees. A
 * merge or a flush puts many snapshots into one file, so those files are read for their dates.
 */
public final class SnapshotLog {
  private static final Map<String, String> OPERATIONS =
      Map.of(
          "inserted_into_table", "insert",
          "inlined_insert", "insert",
          "deleted_from_table", "delete",
          "inlined_delete", "delete",
          "merge_adjacent", "compaction",
          "rewrite_delete", "compaction",
          "compacted_table", "compaction",
          "inline_flush", "flush",
          "flushed_inlined", "flush");

  private final Lake lake;
  private final Options options;

  /** Rows that count while their lifetime lasts, each from the snapshot that it is dated. */
  private record Rows(
      Lifetime lifetime, int sign, FileKeys keys, Function<ParquetFiles, Map<Long, Long>> byDate) {
    static Rows known(Lifetime lifetime, long count) {
      return new Rows(lifetime, 1, FileKeys.NONE, files -> Map.of(lifetime.begin(), count));
    }
  }

  private record Catalogued(
      List<SnapshotRow> snapshots,
      Map<Long, SnapshotNote> notes,
      List<Lifetime> files,
      List<Rows> rows) {}

  public SnapshotLog(Lake lake, Options options) {
    this.lake = lake;
    this.options = options;
  }

  public List<HistoryReport.Entry> entries(RewriteContext context) {
    Catalogued catalog = lake.read(options, this::read);
    Steps files = new Steps();
    catalog.files().forEach(lifetime -> files.add(lifetime, 1));
    Steps rows = new Steps();
    List<Map<Long, Long>> counts =
        context
            .io()
            .map(catalog.rows(), context.store().parallelism(), part -> countsOf(part, context));
    for (int index = 0; index < counts.size(); index++) {
      Rows part = catalog.rows().get(index);
      counts
          .get(index)
          .forEach(
              (date, count) ->
                  rows.add(part.lifetime().within(new Lifetime(date, null)), part.sign() * count));
    }
    NavigableMap<Long, Long> rowsAt = rows.totals();
    NavigableMap<Long, Long> filesAt = files.totals();
    return catalog.snapshots().stream()
        .map(
            snapshot -> {
              SnapshotNote note = catalog.notes().getOrDefault(snapshot.id(), SnapshotNote.NONE);
              return new HistoryReport.Entry(
                  snapshot.id(),
                  snapshot.time(),
                  operationOf(note),
                  note.author(),
                  note.runId(),
                  rowsAt.floorEntry(snapshot.id()).getValue(),
                  filesAt.floorEntry(snapshot.id()).getValue());
            })
        .toList();
  }

  private static Map<Long, Long> countsOf(Rows part, RewriteContext context) {
    return part.byDate().apply(new ParquetFiles(context, part.keys()));
  }

  private Catalogued read(Session session) {
    Sql sql = session.sql();
    List<LakeTable> names = LakeTable.all(sql);
    Catalogued catalog =
        new Catalogued(
            SnapshotRow.all(sql), SnapshotNote.all(sql), new ArrayList<>(), new ArrayList<>());
    Map<Long, List<DataFileRow>> dataFiles =
        DataFileRow.all(sql).stream().collect(groupingBy(DataFileRow::tableId));
    for (LakeTable table :
        LakeTable.byId(TableChoice.isWholeLake(options) ? names : TableChoice.of(sql, options))
            .values()) {
      Lifetime untilDropped = new Lifetime(0, table.lifetime().end());
      for (InlinedTable inlined : InlinedTable.of(sql, table.id())) {
        inlined
            .countByLifetime(sql)
            .forEach(
                (lifetime, count) ->
                    catalog.rows().add(Rows.known(lifetime.within(untilDropped), count)));
      }
      addFiles(session, table, dataFiles.getOrDefault(table.id(), List.of()), catalog);
    }
    return catalog;
  }

  private static void addFiles(
      Session session, LakeTable table, List<DataFileRow> files, Catalogued catalog) {
    List<DeleteFileRow> deleteFiles = DeleteFileRow.ofTable(session.sql(), table.id());
    FileKeys keys =
        StoredKeys.ofFiles(
            session,
            table,
            Stream.concat(
                    files.stream().map(DataFileRow::id),
                    deleteFiles.stream().map(DeleteFileRow::id))
                .toList());
    Map<Long, List<DeleteFileRow>> deletesOf =
        deleteFiles.stream().collect(groupingBy(DeleteFileRow::dataFileId));
    Map<Long, List<Deletion>> inlined = InlinedDeletes.read(session.sql(), table.id());
    Function<StoredPath, Location> locate =
        path -> session.dataPath().resolve(path.under(table.folder()));
    for (DataFileRow row : files) {
      Lifetime lifetime = row.lifetime().within(new Lifetime(0, table.lifetime().end()));
      catalog.files().add(lifetime);
      DataFile file =
          new DataFile(
              locate.apply(row.path()),
              row.sizeBytes(),
              row.rowCount(),
              row.rowIdStart(),
              lifetime.begin(),
              null,
              null,
              List.of());
      catalog
          .rows()
          .add(
              row.lastSnapshot() > lifetime.begin()
                  ? new Rows(lifetime, 1, keys, parquet -> parquet.countRows(file))
                  : Rows.known(lifetime, row.rowCount()));
      DatedDeletes inCatalog =
          new DatedDeletes(List.of(), inlined.getOrDefault(row.id(), List.of()));
      catalog.rows().add(new Rows(lifetime, -1, keys, parquet -> parquet.countDeletes(inCatalog)));
      for (DeleteFileRow deletes : deletesOf.getOrDefault(row.id(), List.of())) {
        DeleteFile stored =
            new DeleteFile(
                locate.apply(deletes.path()),
                deletes.sizeBytes(),
                deletes.knownFormat().orElse(DeleteFile.Format.PARQUET));
        DatedDeletes dated =
            new DatedDeletes(
                List.of(new DatedDeletes.Dated(stored, deletes.lifetime().begin())), List.of());
        catalog
            .rows()
            .add(
                new Rows(
                    lifetime.within(deletes.lifetime()),
                    -1,
                    keys,
                    parquet -> parquet.countDeletes(dated)));
      }
    }
  }

  /** Every commit of ours also logs a flush, for the sake of other clients. */
  private static String operationOf(SnapshotNote note) {
    if (note.operation().isPresent()) {
      return note.operation().get();
    }
    List<String> words =
        note.kinds().stream()
            .map(kind -> OPERATIONS.getOrDefault(kind, kind.replace('_', ' ')))
            .distinct()
            .toList();
    return words.stream()
        .filter(word -> words.size() == 1 || !word.equals("flush"))
        .collect(joining(", "));
  }

  /** An amount that changes from snapshot to snapshot. */
  private static final class Steps {
    private final NavigableMap<Long, Long> changes = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));

    void add(Lifetime lifetime, long amount) {
      if (lifetime.includes(lifetime.begin())) {
        changes.merge(lifetime.begin(), amount, Long::sum);
        Optional.ofNullable(lifetime.end())
            .ifPresent(end -> changes.merge(end, -amount, Long::sum));
      }
    }

    NavigableMap<Long, Long> totals() {
      NavigableMap<Long, Long> totals = new TreeMap<>();
      long total = 0;
      for (Map.Entry<Long, Long> change : changes.entrySet()) {
        total += change.getValue();
        totals.put(change.getKey(), total);
      }
      return totals;
    }
  }
}
