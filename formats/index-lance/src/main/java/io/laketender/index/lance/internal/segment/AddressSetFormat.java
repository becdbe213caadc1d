package io.laketender.index.lance.internal.segment;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** The two ways in which Lance stores a set of addresses: a Roaring bitmap for each fragment. */
public enum AddressSetFormat {
  /** A 32-bit count, and each bitmap after its fragment and its size. */
  SIZED(Integer.BYTES),
  /** Roaring's portable 64-bit format: a 64-bit count, and each bitmap after its fragment. */
  TREE_MAP(Long.BYTES);

  private final int countBytes;

  AddressSetFormat(int countBytes) {
    this.countBytes = countBytes;
  }

  public SortedMap<Long, RoaringBitmap> decode(Slice in) {
    SortedMap<Long, RoaringBitmap> set = new TreeMap<>();
    for (long left = in.read(countBytes); left != 0; left--) {
      long fragment = in.read(Integer.BYTES);
      RoaringBitmap offsets = bitmap(this == SIZED ? in.take(in.read(Integer.BYTES)) : in);
      MalformedException.require(
          set.put(fragment, offsets) == null, "a set names a fragment twice");
    }
    MalformedException.require(in.remaining() == 0, "a set of rows is followed by other bytes");
    return set;
  }

  public Slice encode(SortedMap<Long, RoaringBitmap> set) {
    Sink out = new Sink();
    out.writeInteger(countBytes, set.values().stream().filter(each -> !each.isEmpty()).count());
    set.forEach(
        (fragment, offsets) -> {
          if (offsets.isEmpty()) {
            return;
          }
          offsets.runOptimize();
          int size = offsets.serializedSizeInBytes();
          out.writeInteger(Integer.BYTES, fragment);
          if (this == SIZED) {
            out.writeInteger(Integer.BYTES, size);
          }
          int start = out.extend(size);
          offsets.serialize(ByteBuffer.wrap(out.array(), start, size));
        });
    return out.slice();
  }

  /** Consumes one 32-bit Roaring bitmap. */
  public static RoaringBitmap bitmap(Slice in) {
    RoaringBitmap bitmap = new RoaringBitmap();
    try {
      bitmap.deserialize(in.asBuffer());
    } catch (IOException | RuntimeException e) {
      throw new MalformedException("a Roaring bitmap in it cannot be read");
    }
    MalformedException.require(bitmap.validate(), "a Roaring bitmap in it contradicts its headers");
    in.consume(bitmap.serializedSizeInBytes());
    return bitmap;
  }
}
