package io.laketender.table.ducklake.internal.recovery;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.BackupPlan;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.cleanup.CatalogIdentity;
import io.laketender.table.ducklake.internal.cleanup.Expiry;
import io.laketender.table.ducklake.internal.jdbc.CatalogAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * A backup of a lake. The catalog is copied in one short transaction, and all else follows from
 * that copy, so writers can go on. Publishing it replaces the earlier one in a single write.
 */
final class LakeBackup implements BackupPlan {
  private final CatalogFiles catalogs;
  private final Location catalogPlace;
  private final String source;
  private final long version;
  private final NavigableSet<Long> backedUp;
  private final Set<Location> sourceFolders;
  private final List<Recovery.Copy> files;
  private final boolean encrypted;
  private final Path finished;

  private LakeBackup(
      Lake lake,
      CatalogFiles catalogs,
      Location destination,
      Options options,
      BiFunction<Session, Options, List<Verifiable.FileCheck>> checks) {
    this.catalogs = catalogs;
    this.catalogPlace = destination.resolve(BackupLayout.CATALOG);
    this.backedUp = catalogs.snapshotsOf(catalogPlace);

    record Taken(CatalogIdentity identity, DataPath dataPath, Path catalog) {}
    Taken taken =
        lake.read(
            options,
            session ->
                new Taken(
                    CatalogIdentity.read(session.sql()),
                    session.dataPath(),
                    catalogs.copy(session.sql())));
    this.source =
        "%s, whose catalog is %s".formatted(taken.identity().lake(), taken.identity().place());
    Lake copy = catalogs.open(taken.catalog());
    Options onCopy =
        Options.none()
            .with(DuckLakeOptions.DATA_PATH, taken.dataPath().root().toString())
            .with(CommonOptions.FULL, options.isOn(CommonOptions.FULL));

    List<SnapshotRow> snapshots = copy.read(onCopy, session -> SnapshotRow.all(session.sql()));
    this.version = copy.read(onCopy, session -> SnapshotRow.latest(session.sql())).id();
    if (!options.isOn(CommonOptions.ALL_VERSIONS)) {
      // What earlier runs took stays, for as long as the source has it.
      new Expiry(copy, onCopy)
          .remove(
              snapshots.stream()
                  .map(SnapshotRow::id)
                  .filter(id -> id != version && !backedUp.contains(id))
                  .collect(Collectors.toSet()));
    }
    BackupLayout layout = copy.read(onCopy, session -> new BackupLayout(session, destination));
    this.files = layout.copies(copy.read(onCopy, session -> checks.apply(session, onCopy)));
    this.sourceFolders = layout.sourceFolders();
    this.encrypted = copy.read(onCopy, Session::settings).isEncrypted();
    copy.change(onCopy, layout::applyTo);
    // Once more, so that the file keeps nothing of the rows that were removed.
    this.finished = copy.read(onCopy, session -> catalogs.copy(session.sql()));
  }

  static LakeBackup plan(
      Lake lake,
      Location destination,
      Options options,
      BiFunction<Session, Options, List<Verifiable.FileCheck>> checks) {
    CatalogFiles catalogs = new CatalogFiles(lake);
    try {
      return new LakeBackup(lake, catalogs, destination, options, checks);
    } catch (RuntimeException | Error e) {
      catalogs.close();
      throw e;
    }
  }

  @Override
  public String source() {
    return source;
  }

  @Override
  public Set<Location> sourceFolders() {
    return sourceFolders;
  }

  @Override
  public long version() {
    return version;
  }

  @Override
  public OptionalLong backedUpVersion() {
    return backedUp.isEmpty() ? OptionalLong.empty() : OptionalLong.of(backedUp.last());
  }

  @Override
  public List<Recovery.Copy> files() {
    return files;
  }

  @Override
  public String target() {
    return CatalogAddress.PREFIX + catalogPlace;
  }

  @Override
  public List<String> warnings() {
    return encrypted
        ? List.of(catalogPlace + " holds the keys of all files; guard it as you do the catalog")
        : List.of();
  }

  @Override
  public void publish() {
    catalogs.upload(finished, catalogPlace);
  }

  @Override
  public void close() {
    catalogs.close();
  }
}
