package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.StagedManifests;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One listing of the files in a table's own folders.
 *
 * @param foreign files that lie among Lance's, but are not of its kinds
 * @param present every location listed, and every index folder that holds a file
 */
record Inventory(List<OwnedFile> owned, List<Location> foreign, Set<Location> present) {
  static Inventory take(Environment environment, ManifestListing manifests) {
    TableFolder table = manifests.table();
    Location folder = table.location();
    List<OwnedFile> owned = new ArrayList<>();
    List<Location> foreign = new ArrayList<>();
    Set<Location> present = new HashSet<>();
    List<List<ObjectInfo>> listings =
        environment
            .io()
            .map(
                OwnedFile.FOLDERS,
                OwnedFile.FOLDERS.size(),
                name -> Listings.all(environment.store(), table.folder(name)));
    for (List<ObjectInfo> listing : listings) {
      for (ObjectInfo file : listing) {
        present.add(file.location());
        OwnedFile.of(folder, file).ifPresentOrElse(owned::add, () -> foreign.add(file.location()));
      }
    }
    manifests.others().stream()
        .filter(file -> StagedManifests.isSettled(file, manifests))
        .forEach(file -> OwnedFile.of(folder, file).ifPresent(owned::add));
    Location indexes = table.folder(TableFolder.INDICES);
    owned.stream()
        .filter(file -> file.file().location().isWithin(indexes))
        .forEach(file -> present.add(indexes.resolve(file.owner())));
    return new Inventory(owned, foreign, present);
  }
}
