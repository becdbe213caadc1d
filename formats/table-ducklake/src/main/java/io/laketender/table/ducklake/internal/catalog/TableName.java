package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table's name within a lake. Its text is {@code schema.table}, quoted only where it must be. */
public record TableName(String schema, String table) {
  private static final String PART = "(\"(?:[^\"]|\"\")*+\"|[^.\"]+)";
  private static final Pattern QUALIFIED = Pattern.compile(PART + "\\." + PART);

  /** Reads what {@link #toString} writes; empty if the text has not two parts. */
  public static Optional<TableName> parse(String text) {
    Matcher parts = QUALIFIED.matcher(text);
    return parts.matches()
        ? Optional.of(new TableName(unquote(parts.group(1)), unquote(parts.group(2))))
        : Optional.empty();
  }

  /** Names ignore case, as in DuckDB. */
  boolean matches(TableName other) {
    return schema.equalsIgnoreCase(other.schema) && table.equalsIgnoreCase(other.table);
  }

  @Override
  public String toString() {
    return quoteIfNeeded(schema) + "." + quoteIfNeeded(table);
  }

  private static String quoteIfNeeded(String part) {
    return part.matches("[^.\"]+") ? part : Sql.quote(part);
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }
}
