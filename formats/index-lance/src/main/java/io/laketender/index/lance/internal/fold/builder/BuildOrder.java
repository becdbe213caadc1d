package io.laketender.index.lance.internal.fold.builder;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Asks for one segment over all rows of a local table. The order is a file in the table's folder,
 * and so is the answer.
 *
 * @param column the names from the top-level column down to the indexed field
 * @param parameters Lance's own for a scalar index, and its training hints for a vector index
 */
public record BuildOrder(Method method, List<String> column, Map<String, Object> parameters) {
  /** What the index is called in the local table. */
  public static final String INDEX_NAME = "segment";

  /** Appears once the order is dealt with. It is empty, or says why there is no segment. */
  public static final String ANSWER_FILE = "answer.txt";

  /** A parameter that replaces the model's own number of partitions. */
  public static final String PARTITIONS = "partitions";

  /** Parameters that replace those of the model's own graph, in the order of Lance's details. */
  public static final List<String> GRAPH = List.of("connections", "candidates", "levels");

  private static final String ORDER_FILE = "order.json";
  static final ObjectMapper JSON = new ObjectMapper();

  /**
   * How to build. For vectors, the table already has one segment, the model, that covers nothing.
   */
  public enum Method {
    BTREE,
    BITMAP,
    LABEL_LIST,
    NGRAM,
    ZONE_MAP,
    BLOOM_FILTER,
    FULL_TEXT,
    /** With the model's centroids and quantizer. */
    VECTORS_AS_TRAINED,
    /**
     * In place of the whole index: as trained, unless that would lose the parameters of a graph.
     */
    VECTORS_REBUILT,
    /** With the model's parameters only. */
    VECTORS_RETRAINED
  }

  public void writeTo(Path table) throws IOException {
    JSON.writeValue(table.resolve(ORDER_FILE).toFile(), this);
  }

  static BuildOrder readFrom(Path table) throws IOException {
    return JSON.readValue(table.resolve(ORDER_FILE).toFile(), BuildOrder.class);
  }

  String columnPath() {
    return String.join(".", column);
  }
}
