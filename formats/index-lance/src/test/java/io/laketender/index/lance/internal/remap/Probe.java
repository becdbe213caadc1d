package io.laketender.index.lance.internal.remap;

import io.laketender.core.storage.Location;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A query that one index answers. */
record Probe(Type type, String index, String column, String query) {
  static final int NEIGHBOURS = 10;
  private static final int VECTOR_QUERIES = 10;

  enum Type {
    FILTER,
    WORD,
    NEAREST
  }

  /** Queries for every index of a table, made from values that it holds. */
  static List<Probe> allOf(Path table) {
    TableIndexes indexes = Runs.indexes(table);
    Map<Integer, String> names = new HashMap<>();
    ManifestSchema.of(Location.of(table), indexes.head().manifest())
        .getFieldsList()
        .forEach(field -> names.put(field.getId(), field.getName()));
    List<Probe> probes = new ArrayList<>();
    for (List<IndexSegment> segments : indexes.byName().values()) {
      IndexSegment first = segments.get(0);
      String column = names.get(first.getFields(0));
      List<Object> values =
          LanceJudge.of(table).scan(scan -> scan.columns(List.of(column))).stream()
              .map(row -> row.get(0))
              .filter(value -> value != null && !value.equals(List.of()))
              .toList();
      IndexKind kind = IndexKind.of(first);
      int count = kind == IndexKind.VECTOR ? VECTOR_QUERIES : 2;
      IntStream.range(0, count)
          .mapToObj(i -> values.get(values.size() * (2 * i + 1) / (2 * count)))
          .flatMap(value -> queries(kind, column, value))
          .distinct()
          .forEach(query -> probes.add(new Probe(typeOf(kind), first.getName(), column, query)));
    }
    return probes;
  }

  float[] vector() {
    String[] items = query.substring(1, query.length() - 1).split(", ");
    float[] vector = new float[items.length];
    for (int i = 0; i < items.length; i++) {
      vector[i] = Float.parseFloat(items[i]);
    }
    return vector;
  }

  private static Type typeOf(IndexKind kind) {
    return switch (kind) {
      case VECTOR -> Type.NEAREST;
      case FULL_TEXT -> Type.WORD;
      default -> Type.FILTER;
    };
  }

  private static Stream<String> queries(IndexKind kind, String column, Object value) {
    String literal = value instanceof String ? "'" + value + "'" : value.toString();
    String word = value.toString().split(" ")[0];
    return switch (kind) {
      case VECTOR -> Stream.of(value.toString());
      case FULL_TEXT -> Stream.of(word);
      case NGRAM, FM -> Stream.of("contains(%s, '%s')".formatted(column, word));
      case BLOOM_FILTER -> Stream.of(column + " = " + literal);
      case LABEL_LIST -> {
        String filter = "array_has_any(%s, ['%s'])".formatted(column, ((List<?>) value).get(0));
        yield Stream.of(filter, "NOT " + filter);
      }
      default ->
          Stream.of(
              column + " = " + literal,
              column + " < " + literal,
              column + " >= " + literal,
              column + " IS NULL");
    };
  }
}
