package io.laketender.table.ducklake.internal.snapshot;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.laketender.format.parquet.internal.model.Macro;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the lake's macros that sort keys call, directly or through other macros. */
final class Macros {
  private static final Pattern CALL =
      Pattern.compile("\"((?:[^\"]|\"\")++)\"\\(|([\\w$]++)\\(", Pattern.UNICODE_CHARACTER_CLASS);

  private final Sql sql;
  private final Map<String, Long> unseen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Macro> found = new ArrayList<>();

  private Macros(Sql sql, long schemaId) {
    this.sql = sql;
    sql.query(
            "SELECT macro_name, macro_id FROM {macro} WHERE end_snapshot IS NULL AND macro_id IN"
                + " (SELECT macro_id FROM {macro_impl} WHERE type = 'scalar' AND dialect ="
                + " 'duckdb') ORDER BY schema_id <> ?, schema_id",
            row -> Map.entry(row.text("macro_name"), row.number("macro_id")),
            schemaId)
        .forEach(macro -> unseen.putIfAbsent(macro.getKey(), macro.getValue()));
  }

  /** Each comes after those that it calls. Of namesakes, the one in the table's schema counts. */
  static List<Macro> calledBy(List<SortKey> keys, Sql sql, long schemaId) {

    Macros macros = new Macros(sql, schemaId);
    keys.forEach(key -> macros.follow(key.expression()));
    return macros.found;
  }

  private void follow(String expression) {
    for (String name : CALL.matcher(expression).results().map(Macros::name).toList()) {
      Long id = unseen.remove(name);
      if (id != null) {
        List<Macro.Overload> overloads = overloads(id);
        overloads.forEach(overload -> follow(overload.body()));
        found.add(new Macro(name, overloads));
      }
    }
  }

  private List<Macro.Overload> overloads(long macroId) {
    Map<Long, List<Macro.Parameter>> parameters =
        sql
            .query(
                "SELECT * FROM {macro_parameters} WHERE macro_id = ? ORDER BY column_id",
                row ->
                    Map.entry(
                        row.number("impl_id"),
                        new Macro.Parameter(
                            row.text("parameter_name"),
                            known(row.text("parameter_type")),
                            row.optionalText("default_value"),
                            known(row.text("default_value_type")))),
                macroId)
            .stream()
            .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    return sql.query(
        "SELECT * FROM {macro_impl} WHERE macro_id = ? AND dialect = 'duckdb' ORDER BY impl_id",
        row ->
            new Macro.Overload(
                parameters.getOrDefault(row.number("impl_id"), List.of()), row.text("sql")),
        macroId);
  }

  private static String name(MatchResult call) {
    return call.group(1) == null ? call.group(2) : call.group(1).replace("\"\"", "\"");
  }

  private static @Nullable String known(String type) {
    return type.equals("unknown") ? null : type;
  }
}
