package io.laketender.index.lance.internal.remap;

import com.google.protobuf.ByteString;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.index.lance.internal.segment.AddressSetFormat;
import io.laketender.table.lance.index.TableVersion;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Fragments that one task rewrote: their live rows fill the new ones.
 *
 * @param deleted the deleted rows of each old fragment
 * @param places where each live row, counted through the old fragments, lies among the new rows
 */
record MovedGroup(
    List<FragmentReuse.Fragment> from,
    List<RoaringBitmap> deleted,
    List<FragmentReuse.Fragment> to,
    IntUnaryOperator places) {

  /** A group of a rewrite that is about to be committed on {@code version}. */
  static MovedGroup of(
      Transaction.Rewrite.Group group,
      IntUnaryOperator places,
      TableVersion version,
      Environment environment) {
    List<RoaringBitmap> deleted =
        environment
            .io()
            .map(group.getOldFragmentsList(), group.getOldFragmentsCount(), version::deletedRows);
    List<FragmentReuse.Fragment> from = new ArrayList<>();
    for (int i = 0; i < deleted.size(); i++) {
      from.add(digest(group.getOldFragments(i), deleted.get(i).getLongCardinality()));
    }
    List<FragmentReuse.Fragment> to =
        group.getNewFragmentsList().stream().map(fragment -> digest(fragment, 0)).toList();
    return new MovedGroup(from, deleted, to, places).checked(version.manifestFile());
  }

  /** A group as the reuse index records it, where rows are in the order of their addresses. */
  static MovedGroup of(FragmentReuse.Group group, Location manifest) {
    Map<Long, RoaringBitmap> kept =
        OpenFile.blaming(
            manifest,
            () ->
                AddressSetFormat.TREE_MAP.decode(Slice.of(group.getKeptAddresses().toByteArray())));
    List<FragmentReuse.Fragment> from =
        group.getOldFragmentsList().stream()
            .sorted(Comparator.comparingLong(FragmentReuse.Fragment::getId))
            .toList();
    List<RoaringBitmap> deleted = new ArrayList<>();
    for (FragmentReuse.Fragment fragment : from) {
      RoaringBitmap rows = kept.getOrDefault(fragment.getId(), new RoaringBitmap());
      deleted.add(RoaringBitmap.flip(rows, 0, checkedRows(fragment, manifest)));
    }
    return new MovedGroup(from, deleted, group.getNewFragmentsList(), IntUnaryOperator.identity())
        .checked(manifest);
  }

  /** Whether the reuse index can express this group. */
  boolean isInAddressOrder() {
    return IntStream.range(1, from.size())
        .allMatch(i -> from.get(i - 1).getId() < from.get(i).getId());
  }

  FragmentReuse.Group toRecord() {
    SortedMap<Long, RoaringBitmap> kept = new TreeMap<>();
    for (int i = 0; i < from.size(); i++) {
      kept.put(
          from.get(i).getId(),
          RoaringBitmap.flip(deleted.get(i), 0, from.get(i).getPhysicalRows()));
    }
    return FragmentReuse.Group.newBuilder()
        .setKeptAddresses(ByteString.copyFrom(AddressSetFormat.TREE_MAP.encode(kept).asBuffer()))
        .addAllOldFragments(from)
        .addAllNewFragments(to)
        .build();
  }

  private MovedGroup checked(Location manifest) {
    long kept = 0;
    boolean fits = to.stream().allMatch(fragment -> fragment.getPhysicalRows() > 0);
    for (int i = 0; i < from.size(); i++) {
      long rows = checkedRows(from.get(i), manifest);
      fits &= deleted.get(i).isEmpty() || Integer.toUnsignedLong(deleted.get(i).last()) < rows;
      kept += rows - deleted.get(i).getLongCardinality();
    }
    if (!fits || kept != new FragmentMove.Targets(to, places).rows()) {
      throw new DamagedFileException(
          manifest, "the rows before and after a compaction do not add up");
    }
    return this;
  }

  private static long checkedRows(FragmentReuse.Fragment fragment, Location manifest) {
    if (fragment.getPhysicalRows() < 0 || fragment.getPhysicalRows() > Integer.MAX_VALUE) {
      throw new DamagedFileException(
          manifest, "the row count of fragment " + fragment.getId() + " is impossible");
    }
    return fragment.getPhysicalRows();
  }

  private static FragmentReuse.Fragment digest(DataFragment fragment, long deletedRows) {
    return FragmentReuse.Fragment.newBuilder()
        .setId(fragment.getId())
        .setPhysicalRows(fragment.getPhysicalRows())
        .setDeletedRows(deletedRows)
        .build();
  }
}
