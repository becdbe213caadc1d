package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.ducklake.DuckLakeOptions.Cleanup;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.catalog.TableFolders;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts the files of a lake into those that may go and those that are left alone. */
final class FileSurvey {
  private final Inventory inventory;
  private final Listing listing;
  private final CleanupRules rules;
  private final Map<Location, UnreachedFile> unreached = new TreeMap<>();
  private final Set<Location> foreign = new TreeSet<>();
  private final Set<Location> shared = new TreeSet<>();
  private final List<ObjectInfo> inUnknownTables = new ArrayList<>();
  private final Set<Location> missing = new HashSet<>();

  /**
   * {@code leaving} are the registered files that will have been scheduled by the time of deleting.
   * With {@code takesAbandonedTables}, orphans include those of tables that were never committed.
   */
  FileSurvey(
      Inventory inventory,
      Set<Inventory.Registered> leaving,
      Listing listing,
      CleanupRules rules,
      boolean takesAbandonedTables,
      Instant now) {
    this.inventory = inventory;
    this.listing = listing;
    this.rules = rules;
    List<StoredPath> staying =
        inventory.files().stream()
            .filter(file -> !leaving.contains(file))
            .map(Inventory.Registered::path)
            .toList();
    staying.forEach(this::requireExists);

    References reached = new References(inventory, staying.stream(), listing);
    Stream.concat(
            inventory.scheduled().stream()
                .filter(file -> rules.isDue(file.since(), now))
                .map(Inventory.Scheduled::path),
            rules.deletesAtOnce(now)
                ? leaving.stream().map(Inventory.Registered::path)
                : Stream.empty())
        .map(inventory.dataPath()::resolve)
        .forEach(file -> surveyScheduled(file, reached));
    surveyOrphans(takesAbandonedTables);
  }

  static boolean hasDuckLakeName(Location file) {
    String name = file.name();
    return name.startsWith("ducklake-") && (name.endsWith(".parquet") || name.endsWith(".puffin"));
  }

  /** Due files and, whether or not the call is about them, orphans. */
  List<UnreachedFile> unreached() {
    return List.copyOf(unreached.values());
  }

  /** DuckLake's files in folders of no table that this catalog knows. */
  List<ObjectInfo> inUnknownTables() {
    return inUnknownTables;
  }

  /** Scheduled files that are due and already gone. */
  Set<Location> missing() {
    return missing;
  }

  List<String> warnings() {
    return Stream.concat(
            leftAlone(
                foreign,
                "not written by DuckLake or outside its folders; --delete-foreign deletes such"
                    + " files"),
            leftAlone(shared, "scheduled for deletion, but still registered in a table"))
        .toList();
  }

  private void requireExists(StoredPath path) {
    Location file = inventory.dataPath().resolve(path);
    if (listing.find(file).isEmpty()) {
      throw new LaketenderException(
          file
              + " is in the catalog but does not exist, so no file was deleted; check --data-path"
              + " and the working directory; if the file is lost, run repair --from BACKUP, or else"
              + " repair --drop-damaged and expire the snapshots that read it");
    }
  }

  private void surveyScheduled(Location file, References reached) {
    Optional<ObjectInfo> found = listing.find(file);
    boolean own = hasDuckLakeName(file) && listing.isWithinDataPath(file);
    if (reached.include(file)) {
      shared.add(file);
    } else if (!own && !rules.deletesForeignFiles()) {
      found.ifPresent(present -> foreign.add(file));
    } else if (found.isPresent()) {
      unreached.put(file, new UnreachedFile(found.get(), true));
    } else {
      missing.add(file);
    }
  }

  private void surveyOrphans(boolean takesAbandonedTables) {
    References known =
        new References(
            inventory,
            Stream.concat(
                inventory.files().stream().map(Inventory.Registered::path),
                inventory.scheduled().stream().map(Inventory.Scheduled::path)),
            listing);
    TableFolders folders =
        new TableFolders(
            inventory.tables().stream()
                .map(table -> listing.identity(inventory.dataPath().resolve(table.folder())))
                .toList());
    AbandonedTables abandoned =
        new AbandonedTables(
            inventory.schemaFolders().stream()
                .map(folder -> listing.identity(inventory.dataPath().resolve(folder)))
                .collect(Collectors.toSet()));
    for (ObjectInfo file : listing.files()) {
      if (known.include(file.location())) {
        continue;
      }
      boolean own = isOwn(file.location(), folders);
      if (own || !abandoned.offer(file)) {
        surveyUnknown(file, own);
      }
    }
    inUnknownTables.addAll(abandoned.files());
    boolean leftovers = takesAbandonedTables && abandoned.areLeftovers();
    abandoned.files().forEach(file -> surveyUnknown(file, leftovers));
  }

  private boolean isOwn(Location file, TableFolders folders) {
    boolean staged = file.name().startsWith(ObjectStore.STAGING_PREFIX);
    return ((staged || hasDuckLakeName(file)) && folders.includes(file.parent()))
        || (staged && file.parent().equals(Claim.folder(inventory.dataPath().root())));
  }

  private void surveyUnknown(ObjectInfo file, boolean own) {
    Location location = file.location();
    boolean parquet = location.name().endsWith(".parquet");
    if (own || (parquet && rules.deletesForeignFiles())) {
      unreached.put(location, new UnreachedFile(file, false));
    } else if (parquet && rules.removes(Cleanup.ORPHANS)) {
      foreign.add(location);
    }
  }

  private static Stream<String> leftAlone(Set<Location> files, String reason) {
    return files.stream()
        .limit(1)
        .map(
            first ->
                "kept %s%s: %s"
                    .formatted(
                        first,
                        files.size() > 1 ? " and " + (files.size() - 1) + " more" : "",
                        reason));
  }
}
