package io.laketender.index.lance.internal.build;

import io.laketender.index.lance.internal.segment.SegmentFile;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.TextOptions;
import io.laketender.index.lance.internal.segment.VectorFiles;
import io.laketender.index.lance.internal.segment.VectorShape;
import io.laketender.table.lance.index.IndexKind;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Asks for a segment that is like an existing one, the model.
 *
 * @param training for a vector index that is to be trained anew. Without it, the model's centroids
 *     and quantizer are used.
 * @param replacesAll whether no other segment of the index stays
 */
public record BuildRequest(
    StoredSegment model,
    IndexedColumn column,
    Optional<VectorShape> training,
    boolean replacesAll) {

  /** The shape of the new segment, if it is of a vector index. */
  public Optional<VectorShape> shape() {
    return model.kind() == IndexKind.VECTOR
        ? training.or(() -> Optional.of(new VectorFiles(model).shape()))
        : Optional.empty();
  }

  /** Lance's name for the type of index. */
  public String type() {
    return switch (model.kind()) {
      case VECTOR -> shape().orElseThrow().type();
      case FULL_TEXT -> "INVERTED";
      case ZONE_MAP -> "ZONEMAP";
      default -> model.kind().name();
    };
  }

  public BuildOrder order(BuildOrder.Method method) {
    return new BuildOrder(method, type(), column.names(), parameters(), shape().orElse(null));
  }

  private Map<String, Object> parameters() {
    return switch (model.kind()) {
      case VECTOR -> Map.copyOf(new VectorFiles(model).details().getHintsMap());
      case FULL_TEXT -> TextOptions.of(model);
      case BTREE -> numbers("page_lookup.lance", Map.of("batch_size", "zone_size"));
      case ZONE_MAP -> numbers("zonemap.lance", Map.of("rows_per_zone", "rows_per_zone"));
      case BLOOM_FILTER ->
          numbers(
              "bloomfilter.lance",
              Map.of(
                  "bloomfilter_item", "number_of_items", "bloomfilter_probability", "probability"));
      default -> Map.of();
    };
  }

  private Map<String, Object> numbers(String fileName, Map<String, String> parameterByKey) {
    SegmentFile file = model.file(fileName);
    Map<String, Object> parameters = new TreeMap<>();
    parameterByKey.forEach(
        (key, parameter) ->
            file.number(key).ifPresent(number -> parameters.put(parameter, number)));
    return parameters;
  }
}
