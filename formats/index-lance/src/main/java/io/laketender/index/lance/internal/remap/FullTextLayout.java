package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.index.lance.internal.segment.AddressSetFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Parts, each with a file of documents. Postings name a document by its position there, so the
 * documents of deleted rows keep their places.
 */
final class FullTextLayout implements SegmentLayout {
  private static final Pattern FILES =
      Pattern.compile("metadata\\.lance|part_\\d+_(docs|invert|tokens)\\.lance");
  private static final Pattern DOCUMENT_COLUMNS =
      Pattern.compile("_rowid|_num_tokens|_doc_index.*");
  private static final String ADDRESSES = "_rowid";
  private static final String HIDDEN_FRAGMENTS = "deleted_fragments";

  private final SegmentFolder folder;

  FullTextLayout(SegmentFolder folder, RoaringBitmap coverage) {
    this.folder = folder;
    folder.requireNames(FILES);
    IndexFileReader metadata = folder.openOnly("metadata.lance").requireFlat();
    // Outdated documents of such a fragment would come to light under their new addresses.
    metadata.require(
        !RoaringBitmap.intersects(hiddenFragments(metadata), coverage),
        "outdated documents of a fragment that it covers");
    documents().forEach(FullTextLayout::requireKnown);
  }

  @Override
  public void remap(AddressMap map, SegmentWriter out) {
    documents()
        .forEach(
            part ->
                out.rewrite(
                    part,
                    file -> {
                      file.remapInPlace(part.column(ADDRESSES), map);
                      file.copyAllBut(part.column(ADDRESSES));
                      return new SegmentWriter.Ending(part.rows(), List.of());
                    }));
  }

  @Override
  public boolean keepsPlaces() {
    return true;
  }

  @Override
  public boolean mayNameAnyOf(RoaringBitmap fragments) {
    return documents().anyMatch(part -> part.namesAnyOf(part.column(ADDRESSES), fragments));
  }

  /** Opens one at a time, as there may be hundreds. */
  private Stream<IndexFileReader> documents() {
    return folder.names().stream().filter(name -> name.endsWith("_docs.lance")).map(folder::open);
  }

  private static void requireKnown(IndexFileReader part) {
    part.requireOnly(
        part.columnNames().stream().filter(DOCUMENT_COLUMNS.asMatchPredicate()).toList(), 0);
    part.addressColumn(ADDRESSES);
  }

  private static RoaringBitmap hiddenFragments(IndexFileReader metadata) {
    if (metadata.rows() == 0 || !metadata.columnNames().contains(HIDDEN_FRAGMENTS)) {
      return new RoaringBitmap();
    }
    RowCursor column = metadata.cursor(metadata.column(HIDDEN_FRAGMENTS));
    return metadata
        .file()
        .reading(() -> AddressSetFormat.bitmap(column.take(1).values().slice(0, 1)));
  }
}
