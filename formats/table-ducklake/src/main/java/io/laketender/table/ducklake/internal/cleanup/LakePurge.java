package io.laketender.table.ducklake.internal.cleanup;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.laketender.core.event.RunEvent;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Purgeable;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.DataFileRow;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotNote;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.commit.BoundsScrub;
import io.laketender.table.ducklake.internal.jdbc.Dialect;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The parts of a purge that are DuckLake's own. */
public final class LakePurge implements Purgeable.Purge {
  private static final Pattern COMPACTION =
      Pattern.compile("(?<=^|,)(merge_adjacent|rewrite_delete|inline_flush):\\d+");

  private final Lake lake;
  private final Options options;
  private Set<String> earlierClients = Set.of();

  public LakePurge(Lake lake, Options options) {
    this.lake = lake;
    this.options = options;
  }

  @Override
  public Optional<String> obstacle() {
    return Optional.empty();
  }

  @Override
  public Options forIndexes() {
    return options;
  }

  /** Snapshots span the lake, so they expire for all its tables. */
  @Override
  public Options forCleanup() {
    return options
        .without(CommonOptions.TABLE)
        .without(DuckLakeOptions.SCHEMA)
        .with(DuckLakeOptions.CLEANUP_ALL, true);
  }

  /** It repeats the compactions of the snapshots that are to expire. */
  @Override
  public long seal() {
    long snapshot =
        lake.write(
            options,
            session ->
                commit(
                    session,
                    SnapshotNote.all(session.sql()).values().stream()
                        .flatMap(
                            note ->
                                COMPACTION
                                    .matcher(note.changes())
                                    .results()
                                    .map(MatchResult::group))
                        .distinct()
                        .sorted()
                        .collect(joining(",")),
                    "purged deleted rows"));
    earlierClients = openTransactions();
    return snapshot;
  }

  /** DuckDB learns of a conflict when its snapshot's number is taken, and an expiry frees that. */
  @Override
  public boolean hasEarlierClients() {
    return !Collections.disjoint(earlierClients, openTransactions());
  }

  /** Those that have read the snapshots. A catalog in a file lets no stale transaction write. */
  private Set<String> openTransactions() {
    return lake.read(
        options,
        session ->
            session.sql().dialect() != Dialect.POSTGRES
                ? Set.of()
                : Set.copyOf(
                    session
                        .sql()
                        .texts(
                            "SELECT virtualtransaction AS value FROM pg_catalog.pg_locks WHERE"
                                + " relation = to_regclass(?) AND pid <> pg_backend_pid() AND"
                                + " database = (SELECT oid FROM pg_catalog.pg_database WHERE"
                                + " datname = current_database())",
                            session.sql().table("ducklake_snapshot"))));
  }

  @Override
  public List<String> finish(Instant began) {
    List<String> remnants = new ArrayList<>(scrubBounds());
    Inventory inventory = lake.read(options, Inventory::read);
    if (!inventory.scheduled().isEmpty()) {
      remnants.add(
          "%d replaced file(s) are left, such as %s; --delete-foreign takes those that DuckLake did not write"
              .formatted(
                  inventory.scheduled().size(),
                  inventory.dataPath().resolve(inventory.scheduled().get(0).path())));
    }
    List<Location> orphans =
        new FileSurvey(
                inventory,
                Set.of(),
                new Listing(lake.store(), inventory.dataPath().root()),
                new CleanupRules(forCleanup(), lake.read(options, Session::settings)),
                true,
                began)
            .unreached().stream()
                .filter(file -> !file.verified() && file.file().modified().isBefore(began))
                .map(file -> file.file().location())
                .toList();
    if (!orphans.isEmpty()) {
      remnants.add(
          "%d file(s) that the catalog does not name are left, such as %s; if no write is under way, --delete-unverified takes them"
              .formatted(orphans.size(), orphans.get(0)));
    }
    if (lake.read(options, session -> hasDeadInlinedRows(session.sql()))) {
      remnants.add("deleted rows are still inlined in the catalog; purge again");
    }
    return remnants;
  }

  @Override
  public List<String> beyondSight() {
    return List.of(
        "the catalog database's own logs and free pages, until PostgreSQL's VACUUM FULL, SQLite's"
            + " VACUUM or DuckDB's COPY FROM DATABASE",
        "the bounding boxes that the catalog keeps for geometry columns");
  }

  /** Clients keep a table's statistics until there is a new snapshot, and would write them back. */
  private List<String> scrubBounds() {
    List<String> remnants = new ArrayList<>();
    OptionalLong committed =
        lake.write(
            options,
            session -> {
              remnants.clear();
              boolean changed = false;
              Map<Long, List<DataFileRow>> files =
                  DataFileRow.all(session.sql()).stream().collect(groupingBy(DataFileRow::tableId));
              for (LakeTable table : TableChoice.of(session.sql(), options)) {
                BoundsScrub scrub =
                    new BoundsScrub(session, table, files.getOrDefault(table.id(), List.of()));
                changed |= scrub.run();
                scrub
                    .doubtful()
                    .forEach(
                        column ->
                            remnants.add(
                                "a bound of %s.%s in ducklake_table_column_stats may be a deleted value, and could not be narrowed safely; purge again with --rewrite-all"
                                    .formatted(table.name(), column)));
              }
              return changed
                  ? OptionalLong.of(
                      commit(session, "", "cleared deleted values from the statistics"))
                  : OptionalLong.empty();
            });
    committed.ifPresent(
        snapshot -> lake.monitor().committed(RunEvent.Committed.Reason.PURGE, snapshot));
    return remnants;
  }

  private long commit(Session session, String changes, String summary) {
    SnapshotRow latest = SnapshotRow.latest(session.sql());
    latest.insertNext(session.sql(), lake.now(), latest.schemaVersion(), latest.nextFileId());
    SnapshotNote.of(session, options, changes, summary, Optional.of("purge"))
        .insert(session.sql(), latest.id() + 1);
    return latest.id() + 1;
  }

  private boolean hasDeadInlinedRows(Sql sql) {
    return TableChoice.of(sql, options).stream()
        .flatMap(table -> InlinedTable.of(sql, table.id()).stream())
        .anyMatch(inlined -> inlined.hasDeadRows(sql));
  }
}
