package io.laketender.index.lance.internal.fold;

import io.laketender.index.lance.internal.fold.builder.BuildOrder;
import io.laketender.index.lance.internal.fold.builder.BuildOrder.Method;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How the builder makes a segment that is like an existing one, the model. */
final class Recipe {
  private Recipe() {}

  /** Declines a segment whose like lance-core cannot write, judging by its entry alone. */
  static void requireBuildable(IndexSegment segment) {
    IndexKind kind = IndexKind.of(segment);
    if (segment.getIndexVersion() > newestLayout(kind)) {
      throw new Declined(
          "lance-core cannot write version %d of its files; update it with Lance"
              .formatted(segment.getIndexVersion()));
    }
    if (segment.getFieldsCount() != 1 || segment.getCoveringFieldsCount() > 0) {
      throw new Declined("lance-core cannot index several columns at once; update it with Lance");
    }
    if (segment.getFragmentBitmap().isEmpty()) {
      throw new Declined("it does not say which fragments it covers; update it with Lance once");
    }
  }

  /** Whether Lance can use this segment and one by the builder as parts of one index. */
  static boolean canStayBeside(IndexSegment segment, IndexSegment model) {
    return switch (IndexKind.of(segment)) {
      case FULL_TEXT -> segment.getIndexVersion() == TextParameters.format(model);
      case LABEL_LIST -> segment.getIndexVersion() == newestLayout(IndexKind.LABEL_LIST);
      // Later releases promise exact nulls there, and plan for all segments by one's promise.
      case ZONE_MAP -> segment.getDetails().getValue().isEmpty();
      default -> true;
    };
  }

  static BuildOrder scalar(IndexSegment segment, SegmentContents model, IndexedColumn column) {
    IndexKind kind = IndexKind.of(segment);
    List<String> path = column.names();
    return switch (kind) {
      case BTREE ->
          new BuildOrder(
              Method.BTREE,
              path,
              numbers(model.file("page_lookup.lance"), Map.of("batch_size", "zone_size")));
      case BITMAP -> new BuildOrder(Method.BITMAP, path, Map.of());
      case LABEL_LIST -> new BuildOrder(Method.LABEL_LIST, path, Map.of());
      case NGRAM -> new BuildOrder(Method.NGRAM, path, Map.of());
      case ZONE_MAP ->
          new BuildOrder(
              Method.ZONE_MAP,
              path,
              numbers(model.file("zonemap.lance"), Map.of("rows_per_zone", "rows_per_zone")));
      case BLOOM_FILTER ->
          new BuildOrder(
              Method.BLOOM_FILTER,
              path,
              numbers(
                  model.file("bloomfilter.lance"),
                  Map.of(
                      "bloomfilter_item",
                      "number_of_items",
                      "bloomfilter_probability",
                      "probability")));
      case FULL_TEXT -> new BuildOrder(Method.FULL_TEXT, path, TextParameters.of(model, column));
      case VECTOR, FM, RTREE, JSON, UNKNOWN ->
          throw new IllegalArgumentException(kind + " has no scalar recipe");
    };
  }

  /** The version of a kind's files that lance-core writes. */
  private static int newestLayout(IndexKind kind) {
    return switch (kind) {
      case BTREE, BITMAP, NGRAM, ZONE_MAP, BLOOM_FILTER -> 0;
      case LABEL_LIST -> 1;
      case FULL_TEXT -> TextParameters.NEWEST_FORMAT;
      // The files say more, and are asked later.
      case VECTOR -> Integer.MAX_VALUE;
      case FM, RTREE, JSON, UNKNOWN ->
          throw new Declined("lance-core cannot build this kind of index; update it with Lance");
    };
  }

  private static Map<String, Object> numbers(SegmentFile file, Map<String, String> parameterByKey) {
    Map<String, Object> parameters = new TreeMap<>();
    parameterByKey.forEach(
        (key, parameter) ->
            file.number(key).ifPresent(number -> parameters.put(parameter, number)));
    return parameters;
  }
}
