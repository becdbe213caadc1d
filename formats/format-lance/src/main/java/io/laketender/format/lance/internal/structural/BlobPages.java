package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.page.PageEncoder;
import io.laketender.format.lance.internal.proto.BlobLayout;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Pages of the first blob format. Their references are never null: one of no bytes carries its
 * levels as its position.
 *
 * @see <a href="https://lance.org/format/file/encoding/#blob-page-layout">Blob layout</a>
 */
public final class BlobPages {
  private static final int DEFINITION_SHIFT = 16;

  private BlobPages() {}

  static RowSource read(Leaf leaf, BlobLayout layout, PageBuffers buffers, long rows) {
    MalformedException.require(
        leaf.field().isFirstBlobFormat(), "a page holds blobs, but its field does not");
    PageLevels levels = new PageLevels(leaf, layout.getLayersList());
    return withNulls(
        leaf,
        StructuralPages.read(leaf.alone(), layout.getDescriptors(), buffers, rows, false),
        (position, out) -> levels.addEntry(0, position >>> DEFINITION_SHIFT, out));
  }

  /** File version 2.0 marks a null by position 1. */
  public static RowSource readFlat(Leaf leaf, RowSource references) {
    return withNulls(leaf, references, (position, out) -> out.addEntry(0, position == 1 ? 1 : 0));
  }

  /** Wraps an encoder of file version 2.0. */
  public static PageEncoder flatEncoder(PageEncoder inner) {
    return rows -> inner.encode(references(rows, definition -> 1));
  }

  static List<EncodedPage> encode(Rows rows, FileVersion version) {
    PageLevels levels = PageLevels.choose(rows, new BitSet());
    Rows references =
        references(rows, definition -> (long) levels.stored(definition) << DEFINITION_SHIFT);
    ChunkChoice plain =
        new ChunkChoice(
            new ChunkEncoder.Fixed(new FixedLayout(references.values())), references.footprint());
    EncodedPage inner =
        new MiniBlockWriter(
                references,
                PageLevels.choose(references, new BitSet()),
                plain,
                version,
                EncoderResources.onOneThread().newLease())
            .write(null)
            .orElseThrow();
    PageLayout descriptors =
        EncodingMessages.layout(
            PageRecord.newBuilder()
                .setEncoding(EncodingMessages.slot(inner.description()))
                .build());
    PageLayout layout =
        PageLayout.newBuilder()
            .setBlob(
                BlobLayout.newBuilder().setDescriptors(descriptors).addAllLayers(levels.kinds()))
            .build();
    return List.of(new EncodedPage(inner.rows(), EncodingMessages.of(layout), inner.buffers()));
  }

  private interface EmptyReference {
    void addEntry(long position, Rows out);
  }

  private static RowSource withNulls(Leaf leaf, RowSource source, EmptyReference empty) {
    Rows references = new Rows(leaf.alone());
    return out -> {
      references.clear();
      boolean more = source.next(references);
      for (int i = 0; i < references.count(); i++) {
        Slice reference = references.values().slice(i, i + 1);
        long position = reference.read(8);
        if (references.definition().get(i) != 0) {
          out.addEntry(0, 1);
        } else if (reference.read(8) == 0) {
          empty.addEntry(position, out);
        } else {
          out.addEntries(1);
        }
      }
      out.values().append(references.values(), 0, references.count());
      return more;
    };
  }

  private static Rows references(Rows rows, IntToLongFunction positionOfNull) {
    Rows references = new Rows(rows.leaf().alone());
    references.addEntries(rows.count());
    Values values = references.values();
    values.append(rows.values(), 0, rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int definition = rows.definition().get(i);
      if (definition != 0) {
        Bytes.putLong(
            values.data().array(), values.start(i), positionOfNull.applyAsLong(definition));
        Bytes.putLong(values.data().array(), values.start(i) + 8, 0);
      }
    }
    return references;
  }
}
