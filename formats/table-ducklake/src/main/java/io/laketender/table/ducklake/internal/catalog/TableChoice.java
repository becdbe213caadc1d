package io.laketender.table.ducklake.internal.catalog;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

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
    List<LakeTable> inSchema = schema.map(name -> inSchema(tables, name)).orElse(tables);
    for (List<String> parts : Names.readings(typed)) {
      List<LakeTable> found = matching(inSchema, parts);
      if (found.size() > 1) {
        throw new InvalidOptionException(
            "several schemas have a table '" + typed + "'; name one of " + names(found));
      }
      if (!found.isEmpty()) {
        return found.get(0);
      }
    }
    throw new InvalidOptionException(
        "the lake has no table '%s'%s; its tables are: %s"
            .formatted(typed, schema.map(" in schema '%s'"::formatted).orElse(""), names(tables)));
  }

  /** The current schemas, in order of name. */
  public static List<LakeSchema> schemas(Sql sql) {
    return LakeSchema.all(sql).values().stream()
        .filter(LakeSchema::isCurrent)
        .sorted(comparing(LakeSchema::name, String.CASE_INSENSITIVE_ORDER))
        .toList();
  }

  public static long schemaId(Sql sql, String typed) {
    List<LakeSchema> schemas = schemas(sql);
    return Names.readings(typed).stream()
        .flatMap(path -> schemas.stream().filter(schema -> Names.same(schema.path(), path)))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    "the lake has no schema '%s'; its schemas are: %s"
                        .formatted(
                            typed, schemas.stream().map(LakeSchema::name).collect(joining(", ")))))
        .id();
  }

  private static List<LakeTable> inSchema(List<LakeTable> tables, String typed) {
    return Names.readings(typed).stream()
        .map(path -> where(tables, name -> Names.same(name.schemaPath(), path)))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static List<LakeTable> matching(List<LakeTable> tables, List<String> parts) {
    List<String> full = parts.size() > 1 ? parts : List.of(DEFAULT_SCHEMA, parts.get(0));
    List<LakeTable> exact = where(tables, name -> Names.same(name.parts(), full));
    return exact.isEmpty()
        ? where(tables, name -> Names.same(List.of(name.table()), parts))
        : exact;
  }

  private static List<LakeTable> where(List<LakeTable> tables, Predicate<TableName> wanted) {
    return tables.stream().filter(table -> wanted.test(table.name())).toList();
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
