package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.index.lance.internal.segment.AddressSetFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Keys, each beside the set of its rows. A label list keeps its null rows in a buffer besides. */
record AddressSetLayout(IndexFileReader file, Leaf sets, AddressSetFormat format)
    implements SegmentLayout {
  private static final Pattern BITMAP_FILES = Pattern.compile("bitmap_page_lookup\\.lance");
  private static final Pattern NGRAM_FILES = Pattern.compile("ngram_postings\\.lance");
  private static final String NULL_LISTS = "lance:label_list_nulls";

  AddressSetLayout {
    file.require(sets.shape().isVariable(), "sets of another type");
  }

  static AddressSetLayout ofBitmaps(SegmentFolder folder) {
    folder.requireNames(BITMAP_FILES);
    IndexFileReader file = folder.openOnly(".lance");
    file.requireOnly(
        List.of("keys", "bitmaps"), file.bufferNamedBy(NULL_LISTS).isPresent() ? 1 : 0);
    return new AddressSetLayout(file, file.column("bitmaps"), AddressSetFormat.SIZED);
  }

  static AddressSetLayout ofNgrams(SegmentFolder folder) {
    folder.requireNames(NGRAM_FILES);
    IndexFileReader file =
        folder.openOnly(".lance").requireOnly(List.of("tokens", "posting_list"), 0);
    return new AddressSetLayout(file, file.column("posting_list"), AddressSetFormat.TREE_MAP);
  }

  @Override
  public void remap(AddressMap map, SegmentWriter out) {
    out.rewrite(
        file,
        successor -> {
          successor.copyAllBut(sets);
          file.scan(
              sets, batch -> successor.column(sets).append(remap(batch, map), 0, batch.count()));
          List<Slice> nullLists =
              file.file().extraBuffers().stream().map(set -> remap(set, map)).toList();
          return new SegmentWriter.Ending(file.rows(), nullLists);
        });
  }

  private Rows remap(Rows batch, AddressMap map) {
    MalformedException.require(!batch.definition().any(), "a set of rows in it is null");
    Rows moved = new Rows(sets);
    for (int row = 0; row < batch.count(); row++) {
      moved.values().add(remap(batch.values().slice(row, row + 1), map));
    }
    moved.addEntries(batch.count());
    return moved;
  }

  /** A stored set with its new addresses. */
  private Slice remap(Slice stored, AddressMap map) {
    SortedMap<Long, RoaringBitmap> moved = new TreeMap<>();
    format
        .decode(stored)
        .forEach(
            (fragment, offsets) -> {
              if (map.stays(fragment)) {
                moved.computeIfAbsent(fragment, unused -> new RoaringBitmap()).or(offsets);
              } else {
                move(fragment, offsets, map, moved);
              }
            });
    return format.encode(moved);
  }

  private static void move(
      long fragment, RoaringBitmap offsets, AddressMap map, Map<Long, RoaringBitmap> moved) {
    long targetId = -1;
    RoaringBitmap target = new RoaringBitmap();
    for (IntIterator rest = offsets.getIntIterator(); rest.hasNext(); ) {
      long address = map.apply(AddressMap.address(fragment, Integer.toUnsignedLong(rest.next())));
      if (address == AddressMap.GONE) {
        continue;
      }
      if (AddressMap.fragmentOf(address) != targetId) {
        targetId = AddressMap.fragmentOf(address);
        target = moved.computeIfAbsent(targetId, unused -> new RoaringBitmap());
      }
      target.add((int) address);
    }
  }
}
