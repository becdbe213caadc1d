package io.laketender.table.lance.internal.layout;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The only trace of writers that claim their versions in an external store, such as DynamoDB or a
 * catalog server. They stage a manifest under its name and a UUID, claim the version, and then copy
 * the manifest over whatever has that name, which could be a commit of ours.
 *
 * @see <a href="https://lance.org/format/table/transaction/#external-manifest-store">External
 *     manifest store</a>
 */
public final class StagedManifests {
  private static final Pattern STAGED = Pattern.compile("(.+\\.manifest)-[-\\p{XDigit}]{36}");

  /** A writer that commits by renaming stages its manifest in the same way, for a moment. */
  private static final Duration LONGEST_COMMIT = Duration.ofMinutes(1);

  private StagedManifests() {}

  /** Whether a later version than the listing's is staged. Throws if waiting will not end that. */
  static boolean isAnotherWriterAhead(ManifestListing listing, Instant now) {
    List<ObjectInfo> staged =
        listing.others().stream()
            .filter(file -> versionOf(file) > listing.latestVersion())
            .toList();
    for (ObjectInfo file : staged) {
      if (file.modified().isBefore(now.minus(LONGEST_COMMIT))) {
        throw new LaketenderException(
            file.location()
                + " is a commit that an external store may hold, and that would overwrite ours;"
                + " open the table with its own writer, or delete that file if it uses no such"
                + " store");
      }
    }
    return !staged.isEmpty();
  }

  /** False for a staged manifest that someone may yet finish, since no later version is there. */
  public static boolean isSettled(ObjectInfo file, ManifestListing listing) {
    return versionOf(file) < listing.latestVersion();
  }

  /** The version that a file is staged for, or 0. */
  static long versionOf(ObjectInfo file) {
    return targetOf(file.location()).map(ManifestNaming::versionOf).orElse(0L);
  }

  /** The manifest that a file is staged for, if it is. */
  static Optional<Location> targetOf(Location file) {
    Matcher staged = STAGED.matcher(file.name());
    return staged.matches()
        ? Optional.of(file.parent().resolve(staged.group(1)))
        : Optional.empty();
  }

  static Location freshName(Location manifest) {
    return manifest.parent().resolve(manifest.name() + "-" + UUID.randomUUID());
  }
}
