package io.laketender.table.ducklake.internal.catalog;

/**
 * A path as the catalog holds it. Levels are joined as text: data path, schema, table, file.
 *
 * @param relative whether it continues the level above; if not, it starts afresh
 */
public record StoredPath(String text, boolean relative) {
  public static final StoredPath DATA_PATH = new StoredPath("", true);

  /** This path joined to that of the level above. */
  public StoredPath under(StoredPath parent) {
    return relative ? new StoredPath(parent.text + text, parent.relative) : this;
  }

  public String fileName() {
    return text.substring(text.lastIndexOf('/') + 1);
  }
}
