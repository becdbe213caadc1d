package io.laketender.table.lance.index;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** The indexes of one version, as a Lance reader sees them. */
public final class TableIndexes {
  private static final String MEM_WAL = "__lance_mem_wal";

  private final TableHead head;
  private final FilePaths paths;
  private final List<IndexSegment> entries;
  private final List<FragmentReuse.Compaction> deferred;
  private final RoaringBitmap deferredFragments = new RoaringBitmap();
  private final List<IndexSegment> segments = new ArrayList<>();
  private final Map<Uuid, RoaringBitmap> coverage = new HashMap<>();
  private final TableVersion version;

  public TableIndexes(ObjectStore store, TableHead head) {
    this.head = head;
    this.version = new TableVersion(store, head);
    this.paths = new FilePaths(head.listing().table().location(), head.manifest());
    this.entries = head.file().indexSegments();
    // What cannot be rewritten need not be traced, and may be in a form that is not understood.
    this.deferred =
        entry(ReuseIndex.NAME)
            .filter(entry -> KnownFeatures.rewriteObstacle(head.manifest()).isEmpty())
            .map(entry -> ReuseIndex.read(store, head.file().location(), folderOf(entry), entry))
            .orElse(List.of());
    List<FragmentReuse.Group> groups = deferredGroups();
    groups.forEach(group -> deferredFragments.or(ReuseIndex.ids(group.getNewFragmentsList())));
    for (IndexSegment entry : entries) {
      if (!entry.getName().equals(MEM_WAL) && !entry.getName().equals(ReuseIndex.NAME)) {
        segments.add(translated(entry.hasDetails() ? entry : withKind(entry, store), groups));
      }
    }
  }

  public TableHead head() {
    return head;
  }

  public TableVersion version() {
    return version;
  }

  /** Every entry as it is stored, Lance's own included. */
  public List<IndexSegment> entries() {
    return entries;
  }

  /** The segments of the user's indexes, with the coverage that the deferred remaps lead to. */
  public List<IndexSegment> segments() {
    return Collections.unmodifiableList(segments);
  }

  /** The segments of each index, oldest first. */
  public SortedMap<String, List<IndexSegment>> byName() {
    return segments.stream().collect(groupingBy(IndexSegment::getName, TreeMap::new, toList()));
  }

  /** The fragments that a segment names, even those that are gone; all, if it does not say. */
  public RoaringBitmap coverage(IndexSegment segment) {
    return Objects.requireNonNull(coverage.get(segment.getUuid())).clone();
  }

  public boolean covers(IndexSegment segment, long fragmentId) {
    return Objects.requireNonNull(coverage.get(segment.getUuid())).contains((int) fragmentId);
  }

  public List<IndexSegment> covering(long fragmentId) {
    return segments.stream().filter(segment -> covers(segment, fragmentId)).toList();
  }

  /** The fragments that no segment of this index covers. */
  public List<DataFragment> unindexed(String name) {
    List<IndexSegment> own = byName().getOrDefault(name, List.of());
    return head.manifest().getFragmentsList().stream()
        .filter(fragment -> own.stream().noneMatch(each -> covers(each, fragment.getId())))
        .toList();
  }

  /** The compactions in the reuse index, oldest first. */
  public List<FragmentReuse.Compaction> deferred() {
    return deferred;
  }

  public List<FragmentReuse.Group> deferredGroups() {
    return deferred.stream().flatMap(compaction -> compaction.getGroupsList().stream()).toList();
  }

  /**
   * Whether a segment's files may hold addresses from before a deferred compaction. Nothing in its
   * entry proves that they do not, so any segment that covers the outcome of one counts.
   */
  public boolean isPending(IndexSegment segment) {
    return RoaringBitmap.intersects(coverage(segment), deferredFragments);
  }

  /** The entry of the write-ahead log, which tracks how far each index has come. */
  public Optional<IndexSegment> memWal() {
    return entry(MEM_WAL);
  }

  public Optional<IndexSegment> reuseEntry() {
    return entry(ReuseIndex.NAME);
  }

  public Location folderOf(IndexSegment segment) {
    return paths.folderOf(segment);
  }

  /** Where the files of a new segment belong. */
  public Location folderFor(Uuid uuid) {
    return folderOf(IndexSegment.newBuilder().setUuid(uuid).build());
  }

  /** The fields that a segment was built from: those it names, and all below them. */
  public Set<Integer> fieldsOf(IndexSegment segment) {
    Set<Integer> fields = new HashSet<>(segment.getFieldsList());
    fields.addAll(segment.getCoveringFieldsList());
    for (FieldRecord field :
        ManifestSchema.of(head.file().location(), head.manifest()).getFieldsList()) {
      if (fields.contains(field.getParentId())) {
        fields.add(field.getId());
      }
    }
    return fields;
  }

  /** Each index's figures, given the live rows of the version's fragments. */
  public List<IndexHealth> health(List<Fragment> fragments) {
    long rows = fragments.stream().mapToLong(Fragment::liveRows).sum();
    List<IndexHealth> health = new ArrayList<>();
    byName()
        .forEach(
            (name, own) -> {
              long indexed =
                  fragments.stream()
                      .filter(
                          fragment -> own.stream().anyMatch(each -> covers(each, fragment.id())))
                      .mapToLong(Fragment::liveRows)
                      .sum();
              boolean pending = own.stream().anyMatch(this::isPending);
              String kind = IndexKind.of(own.get(0)).label();
              health.add(new IndexHealth(name, kind, indexed, rows - indexed, own.size(), pending));
            });
    return health;
  }

  private Optional<IndexSegment> entry(String name) {
    return entries.stream().filter(entry -> entry.getName().equals(name)).findFirst();
  }

  private IndexSegment withKind(IndexSegment entry, ObjectStore store) {
    return SegmentEntries.withKind(entry, Listings.all(store, folderOf(entry)), version.schema());
  }

  private IndexSegment translated(IndexSegment entry, List<FragmentReuse.Group> groups) {
    if (entry.getFragmentBitmap().isEmpty()) {
      coverage.put(entry.getUuid(), RoaringBitmap.bitmapOfRange(0, 1L << Integer.SIZE));
      return entry;
    }
    RoaringBitmap covered =
        Bitmaps.decode(head.file().location(), entry.getFragmentBitmap().asReadOnlyByteBuffer());
    ReuseIndex.translate(covered, groups);
    coverage.put(entry.getUuid(), covered);
    return groups.isEmpty()
        ? entry
        : entry.toBuilder().setFragmentBitmap(Bitmaps.encode(covered)).build();
  }
}
