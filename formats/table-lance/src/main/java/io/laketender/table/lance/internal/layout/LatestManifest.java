package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.ByteBuffer;

/**
 * The copy of the newest manifest that early Lance releases open instead of listing the versions.
 * Left behind, it would show them a version whose files a cleanup takes.
 */
final class LatestManifest {
  private static final String NAME = "_latest.manifest";

  private LatestManifest() {}

  /** Brings the copy up to date, if the table has one. */
  static void refresh(ObjectStore store, ManifestListing listing) {
    Location copy = listing.table().location().resolve(NAME);
    // Those releases know only the first way of naming manifests.
    if (listing.naming() == ManifestNaming.ASCENDING && store.stat(copy).isPresent()) {
      try (ObjectWriter writer = store.create(copy)) {
        writer.write(ByteBuffer.wrap(store.readAll(listing.latest().location())));
        writer.finish();
      }
    }
  }
}
