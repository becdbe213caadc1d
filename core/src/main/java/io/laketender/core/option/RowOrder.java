package io.laketender.core.option;

import io.laketender.core.InvalidOptionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How a compaction is to order a table's rows across its files: the value of {@link
 * CommonOptions#SORT_BY} or {@link CommonOptions#CLUSTER_BY}.
 *
 * @param clustered whether rows that are close in all keys go together. Otherwise a key only
 *     decides between rows that the keys before it leave equal
 * @param keys none to set aside the order that is stored with a table
 */
public record RowOrder(boolean clustered, List<Key> keys) {
  /** With more, no key narrows a query down to few files. */
  private static final int MOST_CLUSTER_KEYS = 8;

  private static final Pattern PLAIN_NAME = Pattern.compile("[^\\s,\"]+");
  private static final Pattern KEY =
      Pattern.compile(
          "\\s*(?:\"(?<quoted>(?:[^\"]|\"\")++)\"|(?<plain>[^\\s,\"]++))"
              + "(?:\\s+(?<direction>asc|desc))?(?:\\s+nulls\\s+(?<nulls>first|last))?"
              + "\\s*(?:,(?!\\s*\\z)|\\z)",
          Pattern.CASE_INSENSITIVE);

  /**
   * One column of an order.
   *
   * @param column its name, or for a field of a struct its path, with dots
   */
  public record Key(String column, boolean descending, boolean nullsFirst) {
    @Override
    public String toString() {
      String name =
          PLAIN_NAME.matcher(column).matches() ? column : '"' + column.replace("\"", "\"\"") + '"';
      return name + (descending ? " desc" : "") + (nullsFirst ? " nulls first" : "");
    }
  }

  public RowOrder {
    keys = List.copyOf(keys);
    if (keys.stream().map(Key::column).distinct().count() < keys.size()) {
      throw new IllegalArgumentException("a column is named twice");
    }
    if (clustered && keys.stream().anyMatch(key -> key.descending() || key.nullsFirst())) {
      throw new IllegalArgumentException("clustering has no direction; name the columns alone");
    }
    if (clustered && keys.size() > MOST_CLUSTER_KEYS) {
      throw new IllegalArgumentException("expected at most " + MOST_CLUSTER_KEYS + " columns");
    }
    clustered = clustered && keys.size() > 1;
  }

  /**
   * Reads keys as in SQL, such as {@code day, score desc nulls first}. Nulls are last otherwise.
   */
  public static RowOrder sortedBy(String keys) {
    return new RowOrder(false, parse(keys));
  }

  /** Reads columns such as {@code x, y}. To cluster by one column is to sort by it. */
  public static RowOrder clusteredBy(String columns) {
    return new RowOrder(true, parse(columns));
  }

  /**
   * The order that these options give, by either name.
   *
   * @throws InvalidOptionException if they give two
   */
  public static Optional<RowOrder> in(Options options) {
    return either(options.get(CommonOptions.SORT_BY), options.get(CommonOptions.CLUSTER_BY));
  }

  /** The one of two that is given, as by two keys of a table's config. */
  public static Optional<RowOrder> either(Optional<RowOrder> sort, Optional<RowOrder> cluster) {
    if (sort.isPresent() && cluster.isPresent()) {
      throw new InvalidOptionException(
          "sort_by and cluster_by are both set, but rows have one order; keep one of them");
    }
    return sort.or(() -> cluster);
  }

  /** The error for a key that a table has no column for. */
  public static InvalidOptionException unknown(String table, Key key, List<String> columns) {
    return new InvalidOptionException(
        "%s has no column '%s' to order its rows by; its columns are %s"
            .formatted(table, key.column(), String.join(", ", columns)));
  }

  /** The error for a key whose column has a type without an order. */
  public static InvalidOptionException unsortable(String table, Key key, String type) {
    return new InvalidOptionException(
        "%s cannot be ordered by '%s', which is of the type %s; choose a column of numbers, text, bytes or times"
            .formatted(table, key.column(), type));
  }

  /** The keys, as {@link #sortedBy} and {@link #clusteredBy} read them. */
  public String keyText() {
    return keys.stream().map(Key::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return (clustered ? "clustered by " : "sorted by ") + keyText();
  }

  private static List<Key> parse(String text) {
    List<Key> keys = new ArrayList<>();
    Matcher key = KEY.matcher(text);
    for (int at = 0; at < text.length() && !text.isBlank(); at = key.end()) {
      if (!key.region(at, text.length()).lookingAt()) {
        throw new IllegalArgumentException(
            "expected columns such as a, b desc, with double quotes around a name that has spaces");
      }
      String quoted = key.group("quoted");
      keys.add(
          new Key(
              quoted == null ? key.group("plain") : quoted.replace("\"\"", "\""),
              "desc".equalsIgnoreCase(key.group("direction")),
              "first".equalsIgnoreCase(key.group("nulls"))));
    }
    return keys;
  }
}
