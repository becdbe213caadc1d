package io.laketender.index.lance.internal.bundled.child;

import io.laketender.index.lance.internal.segment.VectorShape;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.lance.index.DistanceType;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.PQBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;

/** A vector index's shape in the terms of lance-core. */
final class VectorParameters {
  private VectorParameters() {}

  /** For training anew, as thoroughly as the hints that Lance stored with the index say. */
  static VectorIndexParams of(VectorShape shape, Map<String, Object> hints) {
    IvfBuildParams.Builder ivf = new IvfBuildParams.Builder().setNumPartitions(shape.partitions());
    number(hints, "lance.ivf.max_iters").ifPresent(ivf::setMaxIters);
    number(hints, "lance.ivf.sample_rate").ifPresent(ivf::setSampleRate);
    VectorIndexParams.Builder all =
        new VectorIndexParams.Builder(ivf.build()).setDistanceType(distanceOf(shape));
    if (shape.type().endsWith("_PQ")) {
      PQBuildParams.Builder pq =
          new PQBuildParams.Builder().setNumSubVectors(shape.subVectors()).setNumBits(shape.bits());
      number(hints, "lance.pq.max_iters").ifPresent(pq::setMaxIters);
      number(hints, "lance.pq.sample_rate").ifPresent(pq::setSampleRate);
      number(hints, "lance.pq.kmeans_redos").ifPresent(pq::setKmeansRedos);
      all.setPqParams(pq.build());
    }
    if (shape.type().endsWith("_SQ")) {
      SQBuildParams.Builder sq = new SQBuildParams.Builder().setNumBits((short) shape.bits());
      number(hints, "lance.sq.sample_rate").ifPresent(sq::setSampleRate);
      all.setSqParams(sq.build());
    }
    if (shape.hasGraph()) {
      all.setHnswParams(
          new HnswBuildParams.Builder()
              .setM(shape.graph().connections())
              .setEfConstruction(shape.graph().candidates())
              .setMaxLevel((short) shape.graph().levels())
              .build());
    }
    return all.build();
  }

  static DistanceType distanceOf(VectorShape shape) {
    return Stream.of(DistanceType.values())
        .filter(distance -> distance.name().equalsIgnoreCase(shape.metric()))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("the metric " + shape.metric() + " is unknown"));
  }

  private static Optional<Integer> number(Map<String, Object> parameters, String name) {
    return Optional.ofNullable(parameters.get(name))
        .map(value -> Integer.valueOf(value.toString()));
  }
}
