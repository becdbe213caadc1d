package io.laketender.table.ducklake.internal.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.laketender.core.option.Options;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import io.laketender.table.ducklake.internal.catalog.RetiredTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.Settings;
import io.laketender.table.ducklake.internal.catalog.SnapshotNote;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The next snapshot, being put together from jobs on one table within one transaction. */
final class NewSnapshot {

  private final Session session;
  private final Sql sql;
  private final LakeTable table;
  private final SnapshotRow previous;
  private final Map<Long, LiveFile> untouched;
  private final FileChanges files;
  private final Set<Change> changes = EnumSet.noneOf(Change.class);
  private final Set<String> summaries = new LinkedHashSet<>();
  private Optional<String> operation = Optional.empty();

  NewSnapshot(Session session, LakeTable table, SnapshotRow previous) {
    this.sql = session.sql();
    this.session = session;
    this.table = table;
    this.previous = previous;
    untouched = LiveFile.of(sql, table.id(), previous.id());
    files = new FileChanges(session, table, previous.nextFileId());
  }

  long id() {
    return previous.id() + 1;
  }

  Sql sql() {
    return sql;
  }

  Settings settings() {
    return session.settings();
  }

  FileChanges files() {
    return files;
  }

  /** How a file differs from when it was witnessed, if it does. */
  Optional<String> changeTo(LiveFile.Witness witness) {
    LiveFile file = untouched.get(witness.dataFileId());
    if (file == null) {
      return Optional.of("an input was compacted or deleted meanwhile");
    }
    return file.witness().equals(witness)
        ? Optional.empty()
        : Optional.of("an input's deleted rows changed meanwhile");
  }

  /** Hands an unchanged file to one job, so that any other job on it conflicts. */
  LiveFile take(LiveFile.Witness witness) {
    return requireNonNull(untouched.remove(witness.dataFileId()));
  }

  /** The summary goes into the commit message, unless the caller gives one. */
  void note(Change change, String summary) {
    summaries.add(summary);
    changes.add(change);
    // DuckDB lets an inlined delete commit after a compaction and loses it, but not after a flush.
    changes.add(Change.INLINE_FLUSH);
  }

  /**
   * To other clients a restore is an insert and a delete, and it stops their racing deletes too.
   */
  void noteRestoreOf(long snapshot) {
    operation = Optional.of("restore");
    Stream.of(Change.INSERTED_INTO_TABLE, Change.DELETED_FROM_TABLE, Change.REWRITE_DELETE)
        .forEach(change -> note(change, "restored snapshot " + snapshot));
  }

  /** Writes nothing if no job was applied. */
  void write(Options options, Instant now) {
    if (changes.isEmpty()) {
      return;
    }
    long schemaVersion = previous.schemaVersion() + (retireInlinedTables(now) ? 1 : 0);
    previous.insertNext(sql, now, schemaVersion, files.nextFileId());
    SnapshotNote.of(
            session,
            options,
            changes.stream().map(change -> change.entryFor(table.id())).collect(joining(",")),
            table.name() + ": " + String.join("; ", summaries),
            operation)
        .insert(sql, id());
    files.write(sql, id(), now);
    TableStatistics statistics = new TableStatistics(sql, table.id(), session.settings().version());
    statistics.updateSize();
    statistics.admit(files.writtenColumns());
    if (files.dropsDeletedRows()) {
      statistics.updateRowCount(id());
    }
  }

  /** Says whether a retired table waits for a schema version under which it was never listed. */
  private boolean retireInlinedTables(Instant now) {
    long version = previous.schemaVersion();
    return RetiredTable.retireEmptied(session, table.id(), version, now)
        || RetiredTable.all(session.settings()).stream()
            .anyMatch(retired -> retired.schemaVersion() == version);
  }
}
