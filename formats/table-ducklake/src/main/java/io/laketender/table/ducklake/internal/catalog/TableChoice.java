package io.laketender.table.ducklake.internal.catalog;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tables that the options {@code schema} and {@code table} pick. */
public final class TableChoice {
  private static final String DEFAULT_SCHEMA = "main";
  private static final int NAMES_TO_SUGGEST = 10;

  private TableChoice() {}

  public static boolean isWholeLake(Options options) {
    return options.get(CommonOptions.TABLE).isEmpty()
        && options.get(DuckLakeOptions.SCHEMA).isEmpty();
  }

  /** Among the current tables, in order of name. Throws if a name is unknown. */
  public static List<LakeTable> of(Sql sql, Options options) {
    List<LakeTable> tables = LakeTable.current(sql);
    if (options.get(CommonOptions.TABLE).isPresent()) {
      return List.of(named(tables, options));
    }
    Optional<Long> schemaId = options.get(DuckLakeOptions.SCHEMA).map(name -> schemaId(sql, name));
    return tables.stream()
        .filter(table -> schemaId.isEmpty() || schemaId.get() == table.schemaId())
        .sorted(comparing(table -> table.name().toString()))
        .toList();
  }

  /** Reads the table option as {@code schema.table}, else as a name in the schema, else in any. */
  public static LakeTable named(List<LakeTable> tables, Options options) {
    String typed =
        options
            .get(CommonOptions.TABLE)
            .orElseThrow(
                () -> new InvalidOptionException("no table is named; give one with --table"));
    Optional<String> schema = options.get(DuckLakeOptions.SCHEMA);
    List<LakeTable> inSchema =
        tables.stream()
            .filter(table -> schema.map(table.name().schema()::equalsIgnoreCase).orElse(true))
            .toList();
    Optional<LakeTable> exact =
        Stream.concat(
                TableName.parse(typed).stream(),
                Stream.of(new TableName(schema.orElse(DEFAULT_SCHEMA), typed)))
            .flatMap(name -> inSchema.stream().filter(table -> table.name().matches(name)))
            .findFirst();
    if (exact.isPresent()) {
      return exact.get();
    }
    List<LakeTable> namesakes =
        inSchema.stream().filter(table -> table.name().table().equalsIgnoreCase(typed)).toList();
    if (namesakes.size() > 1) {
      throw new InvalidOptionException(
          "several schemas have a table '" + typed + "'; name one of " + names(namesakes));
    }
    return namesakes.stream()
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "the lake has no table '%s'%s; its tables are: %s"
                        .formatted(
                            typed,
                            schema.map(" in schema '%s'"::formatted).orElse(""),
                            names(tables))));
  }

  /** The ids of the current schemas, by name. */
  public static Map<String, Long> schemas(Sql sql) {
    Map<String, Long> schemas = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    sql.query(
            "SELECT schema_name, schema_id FROM {schema} WHERE end_snapshot IS NULL",
            row -> Map.entry(row.text("schema_name"), row.number("schema_id")))
        .forEach(schema -> schemas.put(schema.getKey(), schema.getValue()));
    return schemas;
  }

  public static long schemaId(Sql sql, String name) {
    Map<String, Long> schemas = schemas(sql);
    Long id = schemas.get(name);
    if (id == null) {
      throw new InvalidOptionException(
          "the lake has no schema '"
              + name
              + "'; its schemas are: "
              + String.join(", ", schemas.keySet()));
    }
    return id;
  }

  private static String names(List<LakeTable> tables) {
    String first =
        tables.stream()
            .map(table -> table.name().toString())
            .sorted()
            .limit(NAMES_TO_SUGGEST)
            .collect(joining(", "));
    return tables.isEmpty()
        ? "none"
        : first + (tables.size() > NAMES_TO_SUGGEST ? " and more" : "");
  }
}
