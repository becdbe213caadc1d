package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.table.ducklake.internal.jdbc.CatalogAddress;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder that a lake's relative paths start from. */
public record DataPath(Location root) {
  private static final Pattern URI =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://([^/]*)(.*)", Pattern.DOTALL);

  /** These take {@code a//b} and {@code a/./b} for {@code a/b}. */
  private static final Set<String> FILE_SYSTEMS = Set.of(Location.LOCAL_SCHEME, "hdfs");

  private static final Pattern SKIPPED_SEGMENT = Pattern.compile("/\\.{0,2}/");

  /** The path that a catalog stores, which resolves against the working directory if relative. */
  public static DataPath stored(String text) {
    return new DataPath(locate(text));
  }

  /** Whether a path leads elsewhere for another working directory or user. */
  public static boolean dependsOnCaller(String text) {
    return !URI.matcher(text).matches()
        && !Path.of(text).isAbsolute()
        && !text.startsWith("file:/");
  }

  /** Where a path is that has been joined to all its levels below the data path. */
  public Location resolve(StoredPath path) {
    requireOneSpelling(
        path.relative() ? root + (root.path().isEmpty() ? "" : "/") + path.text() : path.text());
    return path.relative()
        ? new Location(root.scheme(), root.authority(), root.path() + "/" + path.text())
        : locate(path.text());
  }

  /**
   * Refuses a key of an object store that a {@link Location} would spell otherwise. Files would be
   * written to, and deleted from, other keys than DuckDB reads.
   */
  static void requireOneSpelling(String text) {
    Matcher uri = URI.matcher(text);
    if (uri.matches()
        && !FILE_SYSTEMS.contains(uri.group(1).toLowerCase(Locale.ROOT))
        && SKIPPED_SEGMENT.matcher(uri.group(3)).find()) {
      throw new UnsupportedTableException(
          "the path '%s' has an empty or dotted folder name, which an object store takes as part of the key; move the files to a path without one, or maintain the lake with DuckDB"
              .formatted(uri.group(3)));
    }
  }

  /** Nothing is unescaped: a partition folder has its percent signs in its name. */
  private static Location locate(String text) {
    Matcher uri = URI.matcher(text);
    if (!uri.matches()) {
      return Location.of(CatalogAddress.localPath(text));
    }
    return switch (uri.group(1).toLowerCase(Locale.ROOT)) {
      case Location.LOCAL_SCHEME -> new Location(Location.LOCAL_SCHEME, "", uri.group(3));
      case "gcs" -> new Location("gs", uri.group(2), uri.group(3));
      default -> new Location(uri.group(1), uri.group(2), uri.group(3));
    };
  }
}
