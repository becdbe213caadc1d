package io.laketender.table.lance.internal.cleanup;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file that Lance itself would have put where it lies. Nothing else is ever deleted.
 *
 * @param owner the name by which a manifest reaches it: its own, that of the data file whose blobs
 *     it holds, or that of its index folder
 */
record OwnedFile(ObjectInfo file, String owner) {
  /** The subfolders that hold such files, apart from {@code _versions}. */
  static final List<String> FOLDERS =
      List.of(
          TableFolder.DATA, TableFolder.DELETIONS, TableFolder.TRANSACTIONS, TableFolder.INDICES);

  private static final String UUID_TEXT = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
  private static final Pattern SELF_OWNED =
      Pattern.compile(
          String.join(
              "|",
              "data/[^/]+\\.lance",
              "_deletions/[0-9]+-[0-9]+-[0-9]+\\.(?:arrow|bin)",
              "_transactions/[0-9]+-[^/]+\\.txn",
              "_versions/[0-9]+\\.manifest-" + UUID_TEXT,
              "_versions/\\.tmp[^/]*"));
  private static final Pattern SIDECAR = Pattern.compile("data/([^/]+)/[01]{32}\\.blob");
  private static final Pattern INDEX_FILE = Pattern.compile("_indices/(" + UUID_TEXT + ")/.+");

  /** The file with its owner, or empty if it is someone else's. */
  static Optional<OwnedFile> of(Location tableFolder, ObjectInfo file) {
    String path = file.location().relativeTo(tableFolder);
    if (SELF_OWNED.matcher(path).matches()
        || file.location().name().startsWith(ObjectStore.STAGING_PREFIX)) {
      return Optional.of(new OwnedFile(file, file.location().name()));
    }
    Matcher sidecar = SIDECAR.matcher(path);
    if (sidecar.matches()) {
      return Optional.of(new OwnedFile(file, sidecar.group(1) + ".lance"));
    }
    Matcher index = INDEX_FILE.matcher(path);
    return index.matches() ? Optional.of(new OwnedFile(file, index.group(1))) : Optional.empty();
  }

  static boolean isIndexFolder(Location folder) {
    return folder.name().matches(UUID_TEXT);
  }

  /** The owner of a file that was found to have one. */
  static String ownerOf(Location tableFolder, ObjectInfo file) {
    return of(tableFolder, file).orElseThrow().owner();
  }

  /** The folders between an owned file and the subfolder of the table that it lies in. */
  static Stream<Location> foldersAround(Location tableFolder, Location file) {
    return Stream.iterate(
        file.parent(), folder -> !folder.parent().equals(tableFolder), Location::parent);
  }
}
