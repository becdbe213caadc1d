package io.laketender.index.lance.internal.segment;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.index.lance.internal.proto.JsonDetails;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.TypedBytes;
import java.util.Map;
import java.util.Set;

/** What a segment's entry alone says about its files. */
public final class SegmentFormats {
  /**
   * The kinds whose files are understood, with the latest version of their layout that is. Some
   * later versions hold addresses where these hold stable row ids.
   */
  private static final Map<IndexKind, Integer> KNOWN_VERSIONS =
      Map.of(
          IndexKind.BTREE, 0,
          IndexKind.BITMAP, 0,
          IndexKind.LABEL_LIST, 1,
          IndexKind.NGRAM, 0,
          IndexKind.FULL_TEXT, 3,
          IndexKind.VECTOR, 2);

  private SegmentFormats() {}

  /** The kind of its files, which for a JSON index is that of the index inside. */
  public static IndexKind storedKind(IndexSegment segment) {
    IndexKind kind = IndexKind.of(segment);
    if (kind != IndexKind.JSON) {
      return kind;
    }
    try {
      ByteString inner = JsonDetails.parseFrom(segment.getDetails().getValue()).getInner();
      return IndexKind.of(
          IndexSegment.newBuilder().setDetails(TypedBytes.parseFrom(inner)).build());
    } catch (InvalidProtocolBufferException e) {
      return IndexKind.UNKNOWN;
    }
  }

  public static boolean isRemappable(IndexSegment segment) {
    return KNOWN_VERSIONS.containsKey(storedKind(segment));
  }

  /** Whether it names rows by their address even in a table with stable row ids. */
  public static boolean alwaysHoldsAddresses(IndexSegment segment) {
    return Set.of(IndexKind.ZONE_MAP, IndexKind.BLOOM_FILTER, IndexKind.FM)
        .contains(storedKind(segment));
  }

  public static boolean isFromLaterLance(IndexSegment segment) {
    return !segment.getUnknownFields().isEmpty()
        || segment.getIndexVersion()
            > KNOWN_VERSIONS.getOrDefault(storedKind(segment), Integer.MAX_VALUE);
  }
}
