package io.laketender.table.ducklake.internal.catalog;

import io.laketender.table.ducklake.internal.jdbc.Row;
import java.sql.SQLException;

/**
 * A path as the catalog holds it. Levels are joined as text: data path, schema, table, file.
 *
 * @param relative whether it continues the level above; if not, it starts afresh
 */
public record StoredPath(String text, boolean relative) {
  public static final StoredPath DATA_PATH = new StoredPath("", true);

  /** From {@code column} and the flag beside it. A level without a path shares its parent's. */
  public static StoredPath of(Row row, String column) throws SQLException {
    String text = row.optionalText(column);
    return text == null || text.isEmpty()
        ? DATA_PATH
        : new StoredPath(text, row.flag(column + "_is_relative"));
  }

  /** This path joined to that of the level above. */
  public StoredPath under(StoredPath parent) {
    return relative ? new StoredPath(parent.text + text, parent.relative) : this;
  }

  public String fileName() {
    return text.substring(text.lastIndexOf('/') + 1);
  }
}
