package io.laketender.index.lance.internal.segment;

import static io.laketender.index.lance.internal.segment.AddressSetFormat.SIZED;
import static io.laketender.index.lance.internal.segment.AddressSetFormat.TREE_MAP;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The files of one segment, and the rows that they really hold, whatever the manifest says. */
public final class StoredSegment {
  private static final String EARLY_ROW_IDS = "row_ids";

  private final ObjectStore store;
  private final Location folder;
  private final IndexSegment entry;
  private final IndexKind kind;
  private final List<ObjectInfo> files;

  public StoredSegment(ObjectStore store, Location folder, IndexSegment entry) {
    this.store = store;
    this.folder = folder;
    this.entry = entry;
    this.kind = SegmentFormats.storedKind(entry);
    try (Stream<ObjectInfo> listed = store.list(folder)) {
      this.files = listed.toList();
    }
  }

  public IndexSegment entry() {
    return entry;
  }

  public Location folder() {
    return folder;
  }

  public IndexKind kind() {
    return IndexKind.of(entry);
  }

  public boolean has(String name) {
    return files.stream().anyMatch(file -> file.location().name().endsWith(name));
  }

  public SegmentFile open(ObjectInfo file) {
    return new SegmentFile(store, file);
  }

  /** Whether it is a vector index that was declared before there were rows to train it on. */
  public boolean isUntrained() {
    return kind == IndexKind.VECTOR && files.isEmpty() && entry.getFilesCount() == 0;
  }

  /** Whether its layout is one that Lance gave up before its release 1.0. */
  public boolean hasEarlyLayout() {
    return switch (kind) {
      case BTREE -> file("page_data.lance").hasColumn(EARLY_ROW_IDS);
      case FULL_TEXT ->
          !has(TextOptions.FILE) || file(TextOptions.FILE).metadata("token_set_format").isEmpty();
      case VECTOR -> !isUntrained() && new VectorFiles(this).hasEarlyLayout();
      default -> false;
    };
  }

  /** Whether {@link #rows} can tell which rows it holds. */
  public boolean listsItsRows() {
    return kind != IndexKind.FM && kind != IndexKind.RTREE;
  }

  ObjectStore store() {
    return store;
  }

  public List<ObjectInfo> files() {
    return files;
  }

  /** The first file whose name ends so; a segment that was built in parts has prefixes. */
  public SegmentFile file(String suffix) {
    return open(find(suffix));
  }

  ObjectInfo find(String suffix) {
    return files.stream()
        .filter(file -> file.location().name().endsWith(suffix))
        .findFirst()
        .orElseThrow(() -> lacks(suffix));
  }

  /** The entries that the footers count, live or dead; 0 for the kinds that store sets of rows. */
  public long entries() {
    return switch (kind) {
      case BTREE, FULL_TEXT, VECTOR -> rowFiles().stream().mapToLong(SegmentFile::rows).sum();
      default -> 0;
    };
  }

  /** Reads the one column that names rows. */
  public Roaring64NavigableMap rows() {
    Roaring64NavigableMap rows = new Roaring64NavigableMap();
    for (SegmentFile file : rowFiles()) {
      switch (kind) {
        case BTREE ->
            file.forEachNumber(
                file.hasColumn(EARLY_ROW_IDS) ? EARLY_ROW_IDS : "ids", rows::addLong);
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
      case BTREE -> openAll("page_data.lance");
      case BITMAP, LABEL_LIST -> openAll("bitmap_page_lookup.lance");
      case NGRAM -> openAll("ngram_postings.lance");
      // A text index of no documents has no parts, and an untrained vector index no files.
      case FULL_TEXT -> openAny("docs.lance");
      case VECTOR -> openAny("auxiliary.idx");
      case ZONE_MAP -> openAll("zonemap.lance");
      case BLOOM_FILTER -> openAll("bloomfilter.lance");
      case FM, RTREE, JSON, UNKNOWN ->
          throw new IllegalStateException(kind + " does not list its rows");
    };
  }

  private List<SegmentFile> openAll(String suffix) {
    List<SegmentFile> found = openAny(suffix);
    if (found.isEmpty()) {
      throw lacks(suffix);
    }
    return found;
  }

  private IndexSkippedException lacks(String suffix) {
    return new IndexSkippedException(
        "%s has no %s; create the index anew with Lance".formatted(folder, suffix));
  }

  private List<SegmentFile> openAny(String suffix) {
    return files.stream()
        .filter(file -> file.location().name().endsWith(suffix))
        .map(this::open)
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
      long first = (fragments[zone] << Integer.SIZE) + starts[zone];
      if (lengths[zone] > 0) {
        rows.addRange(first, first + lengths[zone]);
      }
    }
  }

  private static void add(Map<Long, RoaringBitmap> set, Roaring64NavigableMap rows) {
    set.forEach(
        (fragment, offsets) -> {
          long first = fragment << Integer.SIZE;
          offsets.forEach((int offset) -> rows.addLong(first + Integer.toUnsignedLong(offset)));
        });
  }
}
