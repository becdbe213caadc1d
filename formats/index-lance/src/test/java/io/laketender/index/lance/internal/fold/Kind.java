package io.laketender.index.lance.internal.fold;

import io.laketender.testsupport.lance.LanceJudge;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.lance.index.DistanceType;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.PQBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;

/**
 * The kinds that are folded. Each has a column and an index of its name, and no default options.
 */
enum Kind {
  BTREE("btree", "{\"zone_size\": 128}", "% = 7", "% >= 45", "NOT (% = 7)", "% IS NULL"),
  BITMAP("bitmap", "{}", "% = 7", "% IN (8, 9)", "NOT (% = 7)", "% IS NULL"),
  LABEL_LIST("labellist", "{}", "array_has_any(%, ['birch'])", "NOT array_has_any(%, ['birch'])"),
  NGRAM("ngram", "{}", "contains(%, 'birch')", "contains(%, 'ber17')"),
  ZONE_MAP("zonemap", "{\"rows_per_zone\": 16}", "% = 7", "% >= 45", "% IS NULL", "% IS NOT NULL"),
  BLOOM_FILTER(
      "bloomfilter", "{\"number_of_items\": 32, \"probability\": 0.01}", "% = 7", "% IS NULL"),
  FULL_TEXT(
      "inverted",
      "{\"base_tokenizer\": \"whitespace\", \"language\": \"English\", \"with_position\": true,"
          + " \"stem\": false}"),
  IVF_FLAT("", ""),
  IVF_PQ("", ""),
  IVF_SQ("", ""),
  IVF_HNSW_SQ("", ""),
  IVF_HNSW_PQ("", "");

  static final List<Kind> ALL = List.of(values());
  static final List<Kind> VECTORS = ALL.stream().filter(Kind::isVector).toList();
  static final int PARTITIONS = 4;

  private final String scalarType;
  private final String scalarParameters;
  private final List<String> filters;

  Kind(String scalarType, String scalarParameters, String... filters) {
    this.scalarType = scalarType;
    this.scalarParameters = scalarParameters;
    this.filters = List.of(filters);
  }

  String column() {
    return "by_" + name().toLowerCase(Locale.ROOT);
  }

  boolean isVector() {
    return scalarType.isEmpty();
  }

  /** Predicates that the index serves. */
  Stream<String> filters() {
    return filters.stream().map(filter -> filter.replace("%", column()));
  }

  void createOn(LanceJudge table) {
    IndexParams.Builder parameters =
        isVector()
            ? IndexParams.builder().setVectorIndexParams(vectorParameters())
            : IndexParams.builder()
                .setScalarIndexParams(ScalarIndexParams.create(scalarType, scalarParameters));
    IndexType type =
        switch (this) {
          case ZONE_MAP -> IndexType.ZONEMAP;
          case FULL_TEXT -> IndexType.INVERTED;
          default -> IndexType.valueOf(name());
        };
    IndexOptions options =
        IndexOptions.builder(List.of(column()), type, parameters.build())
            .withIndexName(column())
            .build();
    table.change(dataset -> dataset.createIndex(options));
  }

  private VectorIndexParams vectorParameters() {
    VectorIndexParams.Builder parameters =
        new VectorIndexParams.Builder(
                new IvfBuildParams.Builder().setNumPartitions(PARTITIONS).build())
            .setDistanceType(this == IVF_FLAT ? DistanceType.Cosine : DistanceType.L2);
    if (name().endsWith("PQ")) {
      parameters.setPqParams(
          new PQBuildParams.Builder().setNumSubVectors(8).setMaxIters(5).build());
    }
    if (name().endsWith("SQ")) {
      parameters.setSqParams(new SQBuildParams.Builder().build());
    }
    if (name().contains("HNSW")) {
      parameters.setHnswParams(
          new HnswBuildParams.Builder().setM(12).setEfConstruction(80).build());
    }
    return parameters.build();
  }
}
