package io.laketender.format.parquet.internal.duckdb;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.model.VariantStatistics;
import io.laketender.format.parquet.internal.source.StoredField;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Statistics of a variant column: one entry for each field that DuckDB shredded in every row. */
final class VariantSummary {
  private static final String TYPED = "typed_value";
  private static final String UNTYPED = "value";

  /** The variant encoding of null, in hex. */
  private static final String NULL_VARIANT = "00";

  private final StoredField root;
  private final Map<?, ?> reported;

  VariantSummary(StoredField root, Map<?, ?> reported) {

    this.root = root;
    this.reported = reported;
  }

  ColumnStatistics of(Column leaf, List<String> path, long values, long nulls) {
    String prefix = ReportedStatistics.key(path) + ".";
    long size =
        reported.entrySet().stream()
            .filter(entry -> entry.getKey().toString().startsWith(prefix))
            .mapToLong(entry -> new ReportedColumn((Map<?, ?>) entry.getValue()).size())
            .sum();
    StoredField variant = root;
    for (String name : path) {
      variant = variant.children().get(variant.indexOf(name).orElseThrow());
    }
    List<VariantStatistics> fields = fields(leaf.id(), variant, path, List.of()).toList();
    return new ColumnStatistics(
        leaf.id(),
        size,
        values,
        nulls,
        null,
        null,
        false,
        false,
        null,
        fields.isEmpty() ? null : json(fields),
        fields);
  }

  /** Fields within arrays are left out, because DuckDB's counts for them are unreliable. */
  private Stream<VariantStatistics> fields(
      long columnId, StoredField field, List<String> path, List<String> names) {
    OptionalInt index = field.indexOf(TYPED);
    if (index.isEmpty()) {
      return Stream.empty();
    }
    StoredField typed = field.children().get(index.getAsInt());
    List<String> typedPath = ReportedStatistics.below(path, TYPED);
    if (!typed.children().isEmpty()) {
      return typed.children().stream()
          .filter(child -> !typed.element().isSetConverted_type())
          .flatMap(
              child ->
                  fields(
                      columnId,
                      child,
                      ReportedStatistics.below(typedPath, child.name()),
                      ReportedStatistics.below(names, child.name())));
    }
    ReportedColumn untyped = column(ReportedStatistics.below(path, UNTYPED));
    ReportedColumn shredded = column(typedPath);
    boolean whole =
        (untyped.text("min") == null && untyped.values() == 0)
            || NULL_VARIANT.equals(untyped.text("max"));
    return ScalarType.nameOf(typed.element())
        .filter(type -> whole && shredded.values() > 0)
        .stream()
        .map(
            type ->
                new VariantStatistics(
                    names.isEmpty() ? "root" : ReportedStatistics.key(names),
                    type,
                    shredded.toStatistics(columnId, shredded.values(), shredded.nulls(), null)));
  }

  private ReportedColumn column(List<String> path) {
    return new ReportedColumn(
        reported.get(ReportedStatistics.key(path)) instanceof Map<?, ?> entries
            ? entries
            : Map.of());
  }

  private static String json(List<VariantStatistics> fields) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode();
    for (VariantStatistics field : fields) {
      ColumnStatistics statistics = field.statistics();
      ObjectNode entry =
          array
              .addObject()
              .put("field_name", field.path())
              .put("shredded_type", field.shreddedType())
              .put("null_count", statistics.nullCount())
              .put("min", statistics.min())
              .put("max", statistics.max())
              .put("num_values", statistics.valueCount() + statistics.nullCount())
              .put("contains_nan", statistics.containsNan())
              .put("column_size_bytes", statistics.sizeBytes())
              .put("any_valid", true);
      entry.removeNulls();
    }
    return array.toString();
  }
}
