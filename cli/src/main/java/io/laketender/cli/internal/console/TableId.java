package io.laketender.cli.internal.console;

/** The one name under which the log, the metrics and the health check know a table. */
public final class TableId {
  private TableId() {}

  /**
   * The location, if that names the table already, as a Lance dataset's does. A table that shares
   * its location with others follows it after a {@code #}.
   */
  public static String of(String location, String table) {
    boolean named =
        location.equals(table)
            || location.endsWith("/" + table)
            || location.endsWith("/" + table + ".lance");
    return named ? location : location + "#" + table;
  }
}
