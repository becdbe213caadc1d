package io.laketender.table.lance.index;

import static java.util.stream.Collectors.toSet;

import com.google.protobuf.ByteString;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.TypedBytes;
import io.laketender.table.lance.proto.Uuid;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.roaringbitmap.RoaringBitmap;

/** Makes and completes the entries that a manifest has for index segments. */
public final class SegmentEntries {
  private SegmentEntries() {}

  public static Uuid freshUuid() {
    UUID random = UUID.randomUUID();
    ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
    bytes.putLong(random.getMostSignificantBits()).putLong(random.getLeastSignificantBits());
    return Uuid.newBuilder().setValue(ByteString.copyFrom(bytes.array())).build();
  }

  /** The same entry, covering these fragments. */
  public static IndexSegment covering(IndexSegment segment, RoaringBitmap fragments) {
    return segment.toBuilder().setFragmentBitmap(Bitmaps.encode(fragments)).build();
  }

  public static RoaringBitmap idsOf(List<DataFragment> fragments) {
    RoaringBitmap ids = new RoaringBitmap();
    fragments.forEach(fragment -> ids.add((int) fragment.getId()));
    return ids;
  }

  /** Early releases of Lance did not record a segment's kind. Its files and its field show it. */
  static IndexSegment withKind(IndexSegment entry, List<ObjectInfo> files, SchemaRecord schema) {
    Set<String> names = files.stream().map(file -> file.location().name()).collect(toSet());
    String kind;
    if (names.contains("index.idx")) {
      kind = "Vector";
    } else if (names.contains("page_lookup.lance")) {
      kind = "BTree";
    } else if (names.contains("bitmap_page_lookup.lance")) {
      kind = isOnList(entry, schema) ? "LabelList" : "Bitmap";
    } else if (names.contains("invert.lance") || names.contains("metadata.lance")) {
      kind = "Inverted";
    } else {
      return entry;
    }
    return entry.toBuilder()
        .setDetails(TypedBytes.newBuilder().setTypeUrl("/lance.table." + kind + "IndexDetails"))
        .build();
  }

  private static boolean isOnList(IndexSegment entry, SchemaRecord schema) {
    return schema.getFieldsList().stream()
        .filter(field -> entry.getFieldsList().contains(field.getId()))
        .anyMatch(field -> field.getLogicalType().matches("(large_)?list.*"));
  }
}
