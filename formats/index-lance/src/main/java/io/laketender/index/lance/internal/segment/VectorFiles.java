package io.laketender.index.lance.internal.segment;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.index.lance.internal.proto.Partitions;
import io.laketender.index.lance.internal.proto.QuantizerDetails;
import io.laketender.index.lance.internal.proto.SingleFileIndex;
import io.laketender.index.lance.internal.proto.VectorDetails;
import io.laketender.index.lance.internal.segment.VectorShape.Graph;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/** What a segment of a vector index was built with, from its files or, untrained, its entry. */
public record VectorFiles(StoredSegment segment) {
  /** The file with the centroids and any graph. */
  public static final String SEARCH = "index.idx";

  private static final String CODES = "auxiliary.idx";
  private static final List<String> METRICS = List.of("l2", "cosine", "dot", "hamming");
  private static final int SINGLE_FILE_FOOTER_BYTES = 16;

  public VectorDetails details() {
    try {
      return VectorDetails.parseFrom(segment.entry().getDetails().getValue());
    } catch (InvalidProtocolBufferException e) {
      throw new IndexSkippedException(
          "its parameters cannot be read; create it anew with Lance", e);
    }
  }

  /** An untrained index has no partitions. */
  public VectorShape shape() {
    if (segment.isUntrained()) {
      return declaredShape();
    }
    if (!segment.has(CODES)) {
      return singleFileShape();
    }
    SegmentFile search = segment.file(SEARCH);
    JsonNode index = json(search, "lance:index");
    search.require(index.has("type"), "it does not name its type");
    VectorShape shape =
        VectorShape.of(
            index.path("type").asText(),
            index.path("distance_type").asText(),
            partitions().getLengthsCount(),
            firstOf(segment.file(CODES), "storage_metadata"),
            firstOf(search, "lance:hnsw").path("params"));
    // What the table records about the whole index goes before one segment's graph.
    return details().hasGraph() ? shape.withGraph(Graph.of(details().getGraph())) : shape;
  }

  /** The vectors that it holds, of live rows or not. */
  public long vectors() {
    if (segment.isUntrained() || segment.has(CODES)) {
      return segment.entries();
    }
    return singleFileDescription().getPipeline().getStagesList().stream()
        .flatMap(stage -> stage.getPartitions().getLengthsList().stream())
        .mapToLong(Integer::toUnsignedLong)
        .sum();
  }

  public ByteString centroids() {
    return partitions().getCentroids().getValues();
  }

  /** A single file, or a product quantizer under the names that later releases changed. */
  boolean hasEarlyLayout() {
    if (!segment.has(CODES)) {
      return true;
    }
    JsonNode quantizer = firstOf(segment.file(CODES), "storage_metadata");
    return quantizer.has("num_sub_vectors") && !quantizer.has("nbits");
  }

  private Partitions partitions() {
    SegmentFile search = segment.file(SEARCH);
    Optional<Partitions> partitions = search.buffer("lance:ivf", VectorFiles::partitionsIn);
    search.require(partitions.isPresent(), "it has no partitions");
    return partitions.orElseThrow();
  }

  private VectorShape declaredShape() {
    VectorDetails details = details();
    if (segment.entry().getDetails().getValue().isEmpty()) {
      throw new IndexSkippedException("it has no files; create it anew with Lance");
    }
    String codes = "FLAT";
    int bits = 0;
    if (details.hasProduct()) {
      codes = "PQ";
      bits = details.getProduct().getBits();
    } else if (details.hasScalar()) {
      codes = "SQ";
      bits = details.getScalar().getBits();
    } else if (details.hasRabit()) {
      codes = "RQ";
      bits = details.getRabit().getBits();
    }
    return new VectorShape(
        (details.hasGraph() ? "IVF_HNSW_" : "IVF_") + codes,
        metric(details.getMetric()),
        0,
        details.getProduct().getSubVectors(),
        bits,
        Graph.of(details.getGraph()));
  }

  private VectorShape singleFileShape() {
    SingleFileIndex.Pipeline pipeline = singleFileDescription().getPipeline();
    List<SingleFileIndex.Stage> stages = pipeline.getStagesList();
    if (stages.size() != 2 || !stages.get(0).hasPartitions() || !stages.get(1).hasProduct()) {
      throw new IndexSkippedException(
          "its %s is of a kind that Lance has retired; create it anew with Lance"
              .formatted(SEARCH));
    }
    QuantizerDetails product = stages.get(1).getProduct();
    return new VectorShape(
        "IVF_PQ",
        metric(pipeline.getMetric()),
        stages.get(0).getPartitions().getLengthsCount(),
        product.getSubVectors(),
        product.getBits(),
        Graph.NONE);
  }

  /** The footer begins with the position of the description, which begins with its length. */
  private SingleFileIndex singleFileDescription() {
    ObjectInfo file = segment.find(SEARCH);
    long position = read(file, file.size() - SINGLE_FILE_FOOTER_BYTES, Long.BYTES).getLong();
    int length = read(file, position, Integer.BYTES).getInt();
    try {
      return SingleFileIndex.parseFrom(read(file, position + Integer.BYTES, length));
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(file.location(), "its description does not parse", e);
    }
  }

  private ByteBuffer read(ObjectInfo file, long position, int length) {
    if (position < 0 || length < 0 || position > file.size() - length) {
      throw new DamagedFileException(file.location(), "its description lies outside it");
    }
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    segment.store().read(file.location(), position, bytes);
    return bytes.flip();
  }

  private static String metric(int number) {
    if (number < 0 || number >= METRICS.size()) {
      throw new IndexSkippedException("its metric is from a later Lance; update it with Lance");
    }
    return METRICS.get(number);
  }

  private static Partitions partitionsIn(Slice buffer) {
    try {
      return Partitions.parseFrom(buffer.asBuffer());
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("its list of partitions does not parse");
    }
  }

  /** Lance keeps such metadata as a list of JSON texts, some of which may be empty. */
  private static JsonNode firstOf(SegmentFile file, String key) {
    for (JsonNode text : json(file, key)) {
      if (!text.asText().isEmpty()) {
        return file.json(text.asText());
      }
    }
    return MissingNode.getInstance();
  }

  private static JsonNode json(SegmentFile file, String key) {
    return file.json(file.metadata(key).orElse("{}"));
  }
}
