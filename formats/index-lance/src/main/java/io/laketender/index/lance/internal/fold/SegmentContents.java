package io.laketender.index.lance.internal.fold;

import static io.laketender.index.lance.internal.remap.AddressSetFormat.SIZED;
import static io.laketender.index.lance.internal.remap.AddressSetFormat.TREE_MAP;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.internal.layout.Listings;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The files of one segment, and the rows that they really hold, whatever the manifest says. */
final class SegmentContents {
  private final ObjectStore store;
  private final Location folder;
  private final IndexKind kind;
  private final List<ObjectInfo> files;

  SegmentContents(ObjectStore store, Location folder, IndexKind kind) {
    this.store = store;
    this.folder = folder;
    this.kind = kind;
    this.files = Listings.all(store, folder);
  }

  List<ObjectInfo> files() {
    return files;
  }

  /** The first file whose name ends so; a segment that was built in parts has prefixes. */
  SegmentFile file(String suffix) {
    return open(suffix).get(0);
  }

  /** The entries that the footers count, live or dead; 0 for the kinds that store sets of rows. */
  long entries() {
    return switch (kind) {
      case BTREE, FULL_TEXT, VECTOR -> rowFiles().stream().mapToLong(SegmentFile::rows).sum();
      default -> 0;
    };
  }

  /** Reads the one column that names rows. */
  Roaring64NavigableMap rows() {
    Roaring64NavigableMap rows = new Roaring64NavigableMap();
    for (SegmentFile file : rowFiles()) {
      switch (kind) {
        case BTREE -> file.forEachNumber("ids", rows::addLong);
        case FULL_TEXT, VECTOR -> file.forEachNumber("_rowid", rows::addLong);
        case NGRAM -> file.forEachValue("posting_list", set -> add(TREE_MAP.decode(set), rows));
        case ZONE_MAP, BLOOM_FILTER -> addZones(file, rows);
        default -> {
          file.forEachValue("bitmaps", set -> add(SIZED.decode(set), rows));
          file.buffer("lance:label_list_nulls", SIZED::decode).ifPresent(set -> add(set, rows));
        }
      }
    }
    return rows;
  }

  private List<SegmentFile> rowFiles() {
    return switch (kind) {
      case BTREE -> open("page_data.lance");
      case BITMAP, LABEL_LIST -> open("bitmap_page_lookup.lance");
      case NGRAM -> open("ngram_postings.lance");
      // A text index of no documents has no parts.
      case FULL_TEXT -> openAny("docs.lance");
      case VECTOR -> open("auxiliary.idx");
      case ZONE_MAP -> open("zonemap.lance");
      case BLOOM_FILTER -> open("bloomfilter.lance");
      case FM, RTREE, JSON, UNKNOWN -> throw new IllegalStateException(kind + " is never built");
    };
  }

  private List<SegmentFile> open(String suffix) {
    List<SegmentFile> found = openAny(suffix);
    if (found.isEmpty()) {
      throw new Declined(
          "%s has no %s; create the index anew with Lance".formatted(folder, suffix));
    }
    return found;
  }

  private List<SegmentFile> openAny(String suffix) {
    return files.stream()
        .filter(file -> file.location().name().endsWith(suffix))
        .map(file -> new SegmentFile(store, file))
        .toList();
  }

  private static void addZones(SegmentFile file, Roaring64NavigableMap rows) {
    long[] fragments = file.numbers("fragment_id");
    long[] starts = file.numbers("zone_start");
    long[] lengths = file.numbers("zone_length");
    file.require(
        starts.length == fragments.length && lengths.length == fragments.length,
        "a zone's place is null");
    for (int zone = 0; zone < fragments.length; zone++) {
      file.require(
          Long.compareUnsigned(fragments[zone] | starts[zone] | lengths[zone], Integer.MAX_VALUE)
              <= 0,
          "a zone lies outside any fragment");
      long first = LiveRows.firstAddress(fragments[zone]) + starts[zone];
      if (lengths[zone] > 0) {
        rows.addRange(first, first + lengths[zone]);
      }
    }
  }

  private static void add(Map<Long, RoaringBitmap> set, Roaring64NavigableMap rows) {
    set.forEach(
        (fragment, offsets) -> {
          long first = LiveRows.firstAddress(fragment);
          offsets.forEach((int offset) -> rows.addLong(first + Integer.toUnsignedLong(offset)));
        });
  }
}
