package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Lance's note of the newest version. On some stores it probes upward from there instead of
 * listing, so a gap above a stale hint would pass an old version off as the newest.
 */
final class VersionHint {
  private static final String NAME = "latest_version_hint.json";

  private VersionHint() {}

  /** Moves the hint, if the table has one, above every gap that this cleanup can make. */
  static void raise(ObjectStore store, ManifestListing listing) {
    Location hint = listing.table().folder(TableFolder.VERSIONS).resolve(NAME);
    if (listing.others().stream().noneMatch(file -> file.location().equals(hint))) {
      return;
    }
    String json = "{\"version\":" + listing.latestVersion() + "}";
    try (ObjectWriter writer = store.create(hint)) {
      writer.write(StandardCharsets.UTF_8.encode(json));
      writer.finish();
    } catch (StorageException unwritable) {
      // The disk may be full. Without a hint Lance lists the versions, until its next commit.
      if (!store.delete(List.of(hint)).isEmpty()) {
        throw unwritable;
      }
    }
  }
}
