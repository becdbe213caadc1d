package io.laketender.index.lance.internal.bundled.child;

import io.laketender.index.lance.internal.build.BuildOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.lance.Dataset;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.ipc.FullTextQuery;
import org.lance.ipc.ScanOptions;

/** Builds a scalar or full-text segment, and looks a few of the rows up in it. */
final class ScalarBuild {
  private static final int LONGEST_QUERY = 2000;

  private final Dataset dataset;
  private final BuildOrder order;
  private final Column column;

  ScalarBuild(Dataset dataset, BuildOrder order) {
    this.dataset = dataset;
    this.order = order;
    this.column = new Column(dataset, order.column());
  }

  void run() throws Exception {
    create(IndexType.valueOf(order.type()));
    if (order.type().equals(IndexType.INVERTED.name())) {
      checkSearches();
    } else {
      checkFilters();
    }
  }

  private void create(IndexType type) throws Exception {
    String name = type.name().replace("_", "").toLowerCase(Locale.ROOT);
    String json = BuildOrder.JSON.writeValueAsString(order.parameters());
    IndexParams parameters =
        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create(name, json)).build();
    dataset.createIndex(
        IndexOptions.builder(List.of(order.columnPath()), type, parameters)
            .withIndexName(BuildOrder.INDEX_NAME)
            .build());
  }

  private void checkFilters() throws Exception {
    List<String> filters = new ArrayList<>(List.of(order.columnPath() + " IS NULL"));
    column.samples().forEach(value -> filterFor(value).ifPresent(filters::add));
    for (String filter : filters) {
      long found = column.count(filter, true);
      long expected = column.count(filter, false);
      if (found != expected) {
        throw new FailedCheck("it finds %d rows where a scan finds %d".formatted(found, expected));
      }
    }
  }

  private Optional<String> filterFor(Object value) {
    String name = order.columnPath();
    Field field = column.field();
    if (value instanceof List<?> labels) {
      return field.getChildren().isEmpty() || labels.isEmpty() || labels.get(0) == null
          ? Optional.empty()
          : literal(field.getChildren().get(0), labels.get(0))
              .map(label -> "array_has_any(%s, [%s])".formatted(name, label));
    }
    // Lance finds nothing for less than three letters or digits in a row, whoever built the index.
    if (order.type().equals(IndexType.NGRAM.name())) {
      return literal(field, value)
          .filter(text -> text.matches("(?s).*\\p{Alnum}{3}.*"))
          .map(text -> "contains(%s, %s)".formatted(name, text));
    }
    return literal(field, value).map(literal -> name + " = " + literal);
  }

  /** Only for the types whose spelling in SQL is beyond doubt. */
  private static Optional<String> literal(Field field, Object value) {
    ArrowType type = field.getType();
    String text = value.toString();
    if (field.getDictionary() != null || text.length() > LONGEST_QUERY) {
      return Optional.empty();
    }
    if (type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8) {
      return Optional.of("'" + text.replace("'", "''") + "'").filter(any -> !text.contains("\\"));
    }
    boolean plain =
        type instanceof ArrowType.Bool
            || (type instanceof ArrowType.Int number && number.getIsSigned());
    return Optional.of(text).filter(any -> plain);
  }

  /** A text that has any token at all must be among those that have all of its tokens. */
  private void checkSearches() throws Exception {
    for (Object text : column.samples()) {
      if (text.toString().length() <= LONGEST_QUERY) {
        FullTextQuery query =
            FullTextQuery.match(
                text.toString(),
                order.columnPath(),
                1,
                Optional.of(0),
                1,
                FullTextQuery.Operator.AND,
                0);
        List<Object> found = column.values(new ScanOptions.Builder().fullTextQuery(query));
        if (!found.isEmpty() && !found.contains(text)) {
          throw new FailedCheck("a search for a row's own text does not find the row");
        }
      }
    }
  }
}
