package io.laketender.format.parquet.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} folders in which partitioned files lie. */
public final class HivePath {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private HivePath() {}

  public static String folder(String key, @Nullable String value) {
    return encode(key) + "=" + (value == null ? NULL_VALUE : encode(value));
  }

  /** The value as DuckDB reads it: from the first such folder, with several spellings of null. */
  public static @Nullable String value(Location file, String key, Column column) {
    for (String folder : file.parent().path().split("/", -1)) {
      int equals = folder.indexOf('=');
      if (equals > 0
          && (folder.substring(0, equals).equals(key)
              || folder.substring(0, equals).equals(encode(key)))) {
        String value = folder.substring(equals + 1);
        boolean isNull =
            value.equals(NULL_VALUE)
                || value.equalsIgnoreCase("NULL")
                || (value.isEmpty() && !column.type().equals("varchar"));
        return isNull ? null : decode(value);
      }
    }
    throw new LaketenderException(
        "%s should lie in a folder %s=..., as when it was registered; move it back"
            .formatted(file, key));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  /** A plus, and a percent sign that starts no escape, stand for themselves. */
  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
