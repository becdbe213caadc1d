package io.laketender.table.lance.index;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import io.laketender.table.lance.proto.Uuid;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * A replacement of segments, and whether it still fits the newest version. It compares what the
 * segments were built from with what is there now, which holds after the versions between expire.
 */
final class IndexChange {
  private final ObjectStore store;
  private final TableIndexes builtOn;
  private final List<IndexSegment> removed;
  private final List<IndexSegment> added;
  private final SortedSet<Long> doubtfulVersions = new TreeSet<>();

  IndexChange(
      ObjectStore store,
      TableIndexes builtOn,
      List<IndexSegment> removed,
      List<IndexSegment> added) {
    this.store = store;
    this.builtOn = builtOn;
    this.removed = List.copyOf(removed);
    this.added = List.copyOf(added);
  }

  static List<IndexSegment> applied(Transaction.CreateIndex operation, List<IndexSegment> entries) {
    Set<Uuid> gone =
        uuids(
            Stream.concat(operation.getRemovedList().stream(), operation.getAddedList().stream()));
    return Stream.concat(
            entries.stream().filter(entry -> !gone.contains(entry.getUuid())),
            operation.getAddedList().stream())
        .toList();
  }

  void mayHaveLandedIn(long version) {
    doubtfulVersions.add(version);
  }

  SortedSet<Long> doubtfulVersions() {
    return doubtfulVersions;
  }

  boolean isIn(List<IndexSegment> entries) {
    Set<Uuid> present = uuids(entries.stream());
    Set<Uuid> wanted = uuids(added.stream());
    return present.containsAll(wanted)
        && removed.stream()
            .map(IndexSegment::getUuid)
            .allMatch(uuid -> wanted.contains(uuid) || !present.contains(uuid));
  }

  /** Whether these entries have the change, or any files that were written for it. */
  boolean showsIn(List<IndexSegment> entries) {
    Set<Uuid> present = uuids(entries.stream());
    Set<Uuid> older = uuids(builtOn.entries().stream());
    return isIn(entries)
        || added.stream()
            .map(IndexSegment::getUuid)
            .anyMatch(uuid -> present.contains(uuid) && !older.contains(uuid));
  }

  Optional<String> conflictWith(TableIndexes latest) {
    // Without the reuse index, every segment has to be one that the caller has looked at.
    boolean trims = removed.stream().anyMatch(each -> each.getName().equals(ReuseIndex.NAME));
    Set<String> names =
        Stream.concat(removed.stream(), added.stream()).map(IndexSegment::getName).collect(toSet());
    Predicate<IndexSegment> concerned = entry -> trims || names.contains(entry.getName());
    if (!uuids(builtOn.entries().stream().filter(concerned))
        .equals(uuids(latest.entries().stream().filter(concerned)))) {
      return Optional.of("the index was changed meanwhile");
    }
    if (!builtOn.deferred().equals(latest.deferred())) {
      return Optional.of("a remap was deferred or caught up meanwhile");
    }
    if (!builtOn.memWal().equals(latest.memWal())) {
      return Optional.of("the write-ahead log advanced meanwhile");
    }
    Map<Long, DataFragment> now = fragmentsOf(latest);
    return added.stream().flatMap(segment -> conflictOf(segment, latest, now).stream()).findFirst();
  }

  /** The operation, in which each segment has lost the fragments whose values were replaced. */
  Transaction.CreateIndex rebasedOn(TableIndexes latest) {
    Map<Long, DataFragment> now = fragmentsOf(latest);
    Transaction.CreateIndex.Builder operation =
        Transaction.CreateIndex.newBuilder().addAllRemoved(removed);
    for (IndexSegment segment : added) {
      Set<Integer> fields = builtOn.fieldsOf(segment);
      RoaringBitmap coverage = coverageOf(segment);
      for (DataFragment before : sourcesOf(segment)) {
        DataFragment after = Objects.requireNonNull(now.get(before.getId()));
        if (!filesWith(fields, before).equals(filesWith(fields, after))) {
          coverage.remove((int) before.getId());
        }
      }
      operation.addAdded(segment.toBuilder().setFragmentBitmap(Bitmaps.encode(coverage)));
    }
    return operation.build();
  }

  private Optional<String> conflictOf(
      IndexSegment segment, TableIndexes latest, Map<Long, DataFragment> now) {
    Set<Integer> fields =
        ManifestSchema.of(latest.head().file().location(), latest.head().manifest())
            .getFieldsList()
            .stream()
            .map(FieldRecord::getId)
            .collect(toSet());
    if (!fields.containsAll(segment.getFieldsList())) {
      return Optional.of("its column was dropped or changed meanwhile");
    }
    for (DataFragment before : sourcesOf(segment)) {
      DataFragment after = now.get(before.getId());
      if (after == null) {
        return Optional.of("fragment " + before.getId() + " was rewritten or removed meanwhile");
      }
      if (wentBack(before, after, latest)) {
        return Optional.of("an earlier version was restored meanwhile");
      }
    }
    return Optional.empty();
  }

  /** Rows or values that the segment lacks may have returned. */
  private boolean wentBack(DataFragment before, DataFragment after, TableIndexes latest) {
    if (!after.getOverlaysList().containsAll(before.getOverlaysList())) {
      return true;
    }
    return before.hasDeletionFile()
        && !before.getDeletionFile().equals(after.getDeletionFile())
        && !deleted(latest, after).contains(deleted(builtOn, before));
  }

  private RoaringBitmap deleted(TableIndexes version, DataFragment fragment) {
    TableHead head = version.head();
    return DeletionFiles.read(
        store, new FilePaths(head.listing().table().location(), head.manifest()), fragment);
  }

  private List<DataFragment> sourcesOf(IndexSegment segment) {
    RoaringBitmap coverage = coverageOf(segment);
    return builtOn.head().manifest().getFragmentsList().stream()
        .filter(fragment -> coverage.contains((int) fragment.getId()))
        .toList();
  }

  private RoaringBitmap coverageOf(IndexSegment segment) {
    return Bitmaps.decode(
        builtOn.head().file().location(), segment.getFragmentBitmap().asReadOnlyByteBuffer());
  }

  private static Map<Integer, String> filesWith(Set<Integer> fields, DataFragment fragment) {
    Map<Integer, String> files = new HashMap<>();
    for (FileEntry file : fragment.getFilesList()) {
      file.getFieldsList().stream()
          .filter(fields::contains)
          .forEach(field -> files.put(field, file.getPath()));
    }
    return files;
  }

  private static Map<Long, DataFragment> fragmentsOf(TableIndexes version) {
    return version.head().manifest().getFragmentsList().stream()
        .collect(toMap(DataFragment::getId, fragment -> fragment));
  }

  private static Set<Uuid> uuids(Stream<IndexSegment> entries) {
    return entries.map(IndexSegment::getUuid).collect(toSet());
  }
}
