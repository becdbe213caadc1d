package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.Location;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The two ways in which a manifest's name spells its version. A table keeps to one.
 *
 * @see <a href="https://lance.org/format/table/transaction/#manifest-naming-schemes">Manifest
 *     names</a>
 */
public enum ManifestNaming {
  /** The version itself. */
  ASCENDING,
  /** The largest unsigned number less the version, so that the newest is listed first. */
  DESCENDING;

  static final String SUFFIX = ".manifest";
  private static final int DESCENDING_DIGITS = 20;
  // Versions from 2^63 on are detached, and are named otherwise.
  private static final Pattern NAME = Pattern.compile("([0-9]{1,18}|18[0-9]{18})\\.manifest");

  /** The naming of a file, or empty if it is no manifest of the table's history. */
  static Optional<ManifestNaming> of(String name) {
    if (!NAME.matcher(name).matches() || isBeyondUnsignedLong(name)) {
      return Optional.empty();
    }
    return Optional.of(digits(name).length() == DESCENDING_DIGITS ? DESCENDING : ASCENDING);
  }

  /** The version that a file is the manifest of, or 0. */
  static long versionOf(Location file) {
    return of(file.name()).map(naming -> naming.version(file.name())).orElse(0L);
  }

  long version(String name) {
    long number = Long.parseUnsignedLong(digits(name));
    return this == DESCENDING ? ~number : number;
  }

  String name(long version) {
    return Long.toUnsignedString(this == DESCENDING ? ~version : version) + SUFFIX;
  }

  private static boolean isBeyondUnsignedLong(String name) {
    return digits(name).length() == DESCENDING_DIGITS && name.compareTo(DESCENDING.name(0)) > 0;
  }

  private static String digits(String name) {
    return name.substring(0, name.length() - SUFFIX.length());
  }
}
