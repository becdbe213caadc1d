package io.laketender.index.lance.internal.segment;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.index.lance.internal.proto.GraphDetails;

/**
 * What was chosen when a vector index was created. What its type does not have is 0.
 *
 * @param type as Lance names it, such as {@code IVF_HNSW_SQ}
 */
public record VectorShape(
    String type, String metric, int partitions, int subVectors, int bits, Graph graph) {
  /** HNSW's {@code m}, {@code ef_construction} and {@code max_level}. */
  public record Graph(int connections, int candidates, int levels) {
    static final Graph NONE = new Graph(0, 0, 0);

    static Graph of(GraphDetails details) {
      return new Graph(details.getConnections(), details.getCandidates(), details.getLevels());
    }
  }

  /** From the JSON in which Lance describes a quantizer and a graph. */
  public static VectorShape of(
      String type, String metric, int partitions, JsonNode quantizer, JsonNode graph) {
    return new VectorShape(
        type,
        metric,
        partitions,
        quantizer.path("num_sub_vectors").asInt(),
        quantizer.path(quantizer.has("nbits") ? "nbits" : "num_bits").asInt(),
        new Graph(
            graph.path("m").asInt(),
            graph.path("ef_construction").asInt(),
            graph.path("max_level").asInt()));
  }

  public VectorShape withPartitions(int count) {
    return new VectorShape(type, metric, count, subVectors, bits, graph);
  }

  public VectorShape withGraph(Graph other) {
    return new VectorShape(type, metric, partitions, subVectors, bits, other);
  }

  public boolean hasGraph() {
    return type.contains("HNSW");
  }
}
