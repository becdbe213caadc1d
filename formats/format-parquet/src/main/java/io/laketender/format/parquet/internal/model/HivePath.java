package io.laketender.format.parquet.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} folders in which partitioned files lie. */
public final class HivePath {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private HivePath() {}

  public static String folder(String key, @Nullable String value) {
    return encode(key) + "=" + (value == null ? NULL_VALUE : encode(value));
  }

  /** The value as DuckDB reads it, which has several spellings of null. */
  public static @Nullable String value(Location file, String key, Column column) {
    String value =
        spelling(file, key)
            .orElseThrow(
                () ->
                    new LaketenderException(
                        "%s should lie in a folder %s=..., as when it was registered; move it back"
                            .formatted(file, key)));
    boolean isNull =
        value.equalsIgnoreCase("NULL") || (value.isEmpty() && !column.type().equals("varchar"));
    return isNull ? null : parse(value);
  }

  /** The values of these keys in a file's folders; empty if one is missing or might mean null. */
  public static Optional<List<@Nullable String>> values(Location file, List<String> keys) {
    List<@Nullable String> values = new ArrayList<>();
    for (String key : keys) {
      String value = spelling(file, key).orElse("");
      if (value.isEmpty() || value.equalsIgnoreCase("NULL")) {
        return Optional.empty();
      }
      values.add(parse(value));
    }
    return Optional.of(values);
  }

  /** From the first folder with this key. */
  private static Optional<String> spelling(Location file, String key) {
    return Stream.of(file.parent().path().split("/", -1))
        .filter(folder -> folder.startsWith(key + "=") || folder.startsWith(encode(key) + "="))
        .map(folder -> folder.substring(folder.indexOf('=') + 1))
        .findFirst();
  }

  private static @Nullable String parse(String spelling) {
    return spelling.equals(NULL_VALUE) ? null : decode(spelling);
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
