package io.laketender.index.lance.internal.fold.builder;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.lance.index.DistanceType;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.PQBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;

/** What was chosen when a vector index was created. What its kind does not have is 0. */
record VectorShape(
    String type, String metric, int partitions, int subVectors, int bits, Graph graph) {
  record Graph(int connections, int candidates, int levels) {}

  /** Reads Lance's statistics of one segment. */
  static VectorShape of(JsonNode segment) {
    JsonNode inner = segment.path("sub_index");
    JsonNode graph = inner.path("params");
    return new VectorShape(
        segment.path("index_type").asText(),
        segment.path("metric_type").asText(),
        segment.path("num_partitions").asInt(),
        inner.path("num_sub_vectors").asInt(),
        inner.path(inner.has("nbits") ? "nbits" : "num_bits").asInt(),
        new Graph(
            graph.path("m").asInt(),
            graph.path("ef_construction").asInt(),
            graph.path("max_level").asInt()));
  }

  /** With what the table records about the index as a whole, which goes before one segment's. */
  VectorShape with(Map<String, Object> parameters) {
    List<Integer> recorded =
        BuildOrder.GRAPH.stream().flatMap(name -> number(parameters, name).stream()).toList();
    return new VectorShape(
        type,
        metric,
        number(parameters, BuildOrder.PARTITIONS).orElse(partitions),
        subVectors,
        bits,
        hasGraph() && recorded.size() == BuildOrder.GRAPH.size()
            ? new Graph(recorded.get(0), recorded.get(1), recorded.get(2))
            : graph);
  }

  VectorShape withGraphOf(VectorShape other) {
    return new VectorShape(type, metric, partitions, subVectors, bits, other.graph);
  }

  boolean hasGraph() {
    return type.contains("HNSW");
  }

  /** For training anew, as thoroughly as the hints that Lance stored with the index say. */
  VectorIndexParams toParameters(Map<String, Object> hints) {
    IvfBuildParams.Builder ivf = new IvfBuildParams.Builder().setNumPartitions(partitions);
    number(hints, "lance.ivf.max_iters").ifPresent(ivf::setMaxIters);
    number(hints, "lance.ivf.sample_rate").ifPresent(ivf::setSampleRate);
    VectorIndexParams.Builder all =
        new VectorIndexParams.Builder(ivf.build()).setDistanceType(distanceType());
    if (type.endsWith("_PQ")) {
      PQBuildParams.Builder pq =
          new PQBuildParams.Builder().setNumSubVectors(subVectors).setNumBits(bits);
      number(hints, "lance.pq.max_iters").ifPresent(pq::setMaxIters);
      number(hints, "lance.pq.sample_rate").ifPresent(pq::setSampleRate);
      number(hints, "lance.pq.kmeans_redos").ifPresent(pq::setKmeansRedos);
      all.setPqParams(pq.build());
    }
    if (type.endsWith("_SQ")) {
      SQBuildParams.Builder sq = new SQBuildParams.Builder().setNumBits((short) bits);
      number(hints, "lance.sq.sample_rate").ifPresent(sq::setSampleRate);
      all.setSqParams(sq.build());
    }
    if (hasGraph()) {
      all.setHnswParams(
          new HnswBuildParams.Builder()
              .setM(graph.connections())
              .setEfConstruction(graph.candidates())
              .setMaxLevel((short) graph.levels())
              .build());
    }
    return all.build();
  }

  DistanceType distanceType() {
    return Stream.of(DistanceType.values())
        .filter(distance -> distance.name().equalsIgnoreCase(metric))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("the metric " + metric + " is unknown"));
  }

  private static Optional<Integer> number(Map<String, Object> parameters, String name) {
    return Optional.ofNullable(parameters.get(name))
        .map(value -> Integer.valueOf(value.toString()));
  }
}
