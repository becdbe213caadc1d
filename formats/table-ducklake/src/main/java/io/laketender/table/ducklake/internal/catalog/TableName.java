package io.laketender.table.ducklake.internal.catalog;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table's name within a lake. Its text is {@code schema.table}, quoted only where it must be.
 *
 * @param parts its schemas from the outermost on, and then its own name
 */
public record TableName(List<String> parts) {
  public TableName {
    parts = List.copyOf(parts);
  }

  static TableName in(List<String> schema, String table) {
    return new TableName(Stream.concat(schema.stream(), Stream.of(table)).toList());
  }

  /** Reads what {@link #toString} writes; empty if the text names no schema. */
  public static Optional<TableName> parse(String text) {
    return Names.parse(text).filter(parts -> parts.size() > 1).map(TableName::new);
  }

  /** The schema's own name, or the dotted path of a nested one. */
  public String schema() {
    return parts.size() == 2 ? parts.get(0) : Names.format(schemaPath());
  }

  List<String> schemaPath() {
    return parts.subList(0, parts.size() - 1);
  }

  public String table() {
    return parts.get(parts.size() - 1);
  }

  @Override
  public String toString() {
    return Names.format(parts);
  }
}
