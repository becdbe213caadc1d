package io.laketender.format.lance.internal.model;

import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * The files of one fragment. A field that none of them holds is null in every row.
 *
 * @param rows rows stored, deleted ones included
 * @param deleted the offsets of deleted rows
 * @param overlays in rising order of precedence
 * @see <a href="https://lance.org/format/table/#fragments">Fragments</a>
 */
public record StoredFragment(
    long id, long rows, List<DataFile> files, RoaringBitmap deleted, List<Overlay> overlays) {
  public StoredFragment {
    files = List.copyOf(files);
    overlays = List.copyOf(overlays);
  }

  /** A fragment of one file, from which nothing is deleted. */
  public static StoredFragment of(long id, long rows, DataFile file) {
    return new StoredFragment(id, rows, List.of(file), new RoaringBitmap(), List.of());
  }

  public long liveRows() {
    return rows - deleted.getLongCardinality();
  }

  /**
   * Newer values for some cells.
   *
   * @param offsetsByFieldId for each field of the file, the rows that its column replaces, in order
   */
  public record Overlay(DataFile file, Map<Integer, RoaringBitmap> offsetsByFieldId) {
    public Overlay {
      offsetsByFieldId = Map.copyOf(offsetsByFieldId);
    }
  }
}
