package io.laketender.format.lance.internal.read;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.legacy.LegacyFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** A fragment whose files are open. Thread-safe. */
public final class OpenFragment {
  private static final long SMALLEST_COPIED_BY_A_STORE = 5 << 20;

  private final StoredFragment fragment;
  private final List<Leaf> leaves;
  private final int[] deleted;
  private final long bytes;
  private final Map<Leaf, StoredLeaf> stored = new HashMap<>();
  private final Map<Leaf, LegacyFile> legacy = new HashMap<>();
  private final Map<Leaf, List<OverlaidRows.Patch>> patches = new HashMap<>();

  public OpenFragment(StoredFragment fragment, List<Leaf> leaves, ObjectStore store) {
    this(fragment, new LeafFinder(leaves, store));
  }

  OpenFragment(StoredFragment fragment, LeafFinder finder) {
    this.fragment = fragment;
    leaves = finder.leaves();
    deleted = fragment.deleted().toArray();
    if (deleted.length > 0
        && Integer.toUnsignedLong(deleted[deleted.length - 1]) >= fragment.rows()) {
      throw new LaketenderException(
          "fragment "
              + fragment.id()
              + " has a deletion past its last row; its deletion file is damaged");
    }
    long size = 0;
    for (DataFile file : fragment.files()) {
      size += open(file, finder);
    }
    bytes = size;
    fragment.overlays().forEach(overlay -> addPatches(overlay, finder.open(overlay.file())));
  }

  public StoredFragment fragment() {
    return fragment;
  }

  /** The size of the data files, whether or not the table records it. */
  public long bytes() {
    return bytes;
  }

  /** The live rows from {@code from} up to {@code to}. */
  public Selection select(long from, long to) {
    return new Selection(deleted, from, to);
  }

  public boolean has(Leaf leaf) {
    return stored.containsKey(leaf) || legacy.containsKey(leaf);
  }

  /** Where a 2.x file stores a leaf. Overlays may replace some of those values. */
  public Optional<StoredLeaf> stored(Leaf leaf) {
    return Optional.ofNullable(stored.get(leaf));
  }

  public boolean isOverlaid(Leaf leaf) {
    return patches.containsKey(leaf);
  }

  /**
   * Fetches the pages that will pass through this process, in a request or two and not in one for
   * each. A store may copy the others by itself.
   */
  void fetchPages() {
    long largest = deleted.length == 0 ? SMALLEST_COPIED_BY_A_STORE : Long.MAX_VALUE;
    stored.values().stream()
        .flatMap(leaf -> leaf.values().pages().stream())
        .filter(page -> page.bytes() < largest)
        .collect(Collectors.groupingBy(page -> page.file().location()))
        .values()
        .forEach(pages -> pages.get(0).file().fetch(pages));
  }

  /** Lets other fragments have the memory of the fetched pages, once nothing reads them. */
  public void releasePages() {
    stored.values().forEach(leaf -> leaf.file().releasePages());
  }

  /** Every row of a leaf, deleted ones included. */
  public RowSource read(Leaf leaf) {
    LegacyFile legacyFile = legacy.get(leaf);
    RowSource rows =
        legacyFile != null
            ? legacyFile.read(leaf)
            : stored(leaf).map(StoredLeaf::read).orElseGet(() -> absent(leaf));
    for (OverlaidRows.Patch patch : patches.getOrDefault(leaf, List.of())) {
      rows = new OverlaidRows(leaf, rows, patch, fragment.rows());
    }
    return rows;
  }

  /**
   * A leaf without a column is null wherever its parents exist, which its nearest stored relative
   * tells.
   */
  private RowSource absent(Leaf leaf) {
    return leaves.stream()
        .filter(other -> stored.containsKey(other) && other.sharedLayers(leaf) > 0)
        .max(Comparator.comparingInt(leaf::sharedLayers))
        .<RowSource>map(relative -> new AbsentLeaf(leaf, relative, read(relative), fragment.rows()))
        .orElseGet(() -> RowSource.nulls(leaf, 0, fragment.rows() * leaf.fanOut()));
  }

  /** Finds the leaves that a file has, and returns its size. */
  private long open(DataFile entry, LeafFinder finder) {
    if (entry.version() == FileVersion.V0_1) {
      LegacyFile file = LegacyFile.open(finder.store(), entry);
      addLegacy(entry, file);
      return file.size();
    }
    LeafFinder.Found file = finder.open(entry);
    notYetFound()
        .forEach(
            leaf -> file.find(leaf, fragment.rows()).ifPresent(each -> stored.put(leaf, each)));
    return file.file().bytes().size();
  }

  private void addLegacy(DataFile entry, LegacyFile file) {
    if (file.rows() != fragment.rows()) {
      throw new DamagedFileException(
          entry.location(), "it has " + file.rows() + " rows, but should have " + fragment.rows());
    }
    notYetFound().filter(file::has).forEach(leaf -> legacy.put(leaf, file));
  }

  /** Lance 0.10 could give two files the same field, and Lance reads the first. */
  private Stream<Leaf> notYetFound() {
    return leaves.stream().filter(leaf -> !has(leaf));
  }

  private void addPatches(StoredFragment.Overlay overlay, LeafFinder.Found file) {
    for (Leaf leaf : leaves) {
      RoaringBitmap offsets = overlay.offsetsByFieldId().get(leaf.field().id());
      if (offsets == null || offsets.isEmpty()) {
        continue;
      }
      if (leaf.field().isBlob() || leaf.fanOut() > 1) {
        throw new UnsupportedTableException("an overlay on " + leaf + " is not supported");
      }
      StoredLeaf values =
          file.find(leaf, offsets.getLongCardinality())
              .orElseThrow(
                  () ->
                      new DamagedFileException(
                          overlay.file().location(), "it lacks the column of " + leaf));
      patches
          .computeIfAbsent(leaf, unused -> new ArrayList<>())
          .add(new OverlaidRows.Patch(offsets, values));
    }
  }
}
