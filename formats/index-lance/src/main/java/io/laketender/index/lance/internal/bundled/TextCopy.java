package io.laketender.index.lance.internal.bundled;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.write.LeafWriter;
import io.laketender.format.lance.internal.write.NewFile;
import io.laketender.index.lance.internal.build.IndexedColumn;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Copies the texts of one fragment as lance-core has to see them. */
final class TextCopy {
  private final Stemming stemming;
  private final RoaringBitmap deleted;
  private final EnglishStems stems = new EnglishStems();

  TextCopy(Stemming stemming, RoaringBitmap deleted) {
    this.stemming = stemming;
    this.deleted = deleted;
  }

  /** Does what the rewriter would, for one source and {@link IndexedColumn#onlyText one leaf}. */
  WrittenFile write(RewriteRequest request, RewriteContext context) {
    TableSchema schema = TableSchema.of(request.schema());
    Leaf leaf = schema.leaves().get(0);
    RowSource source =
        new OpenFragment(request.sources().get(0), List.of(leaf), context.store()).read(leaf);
    try (NewFile file =
        new NewFile(
            context.store(),
            NewFile.freshLocation(request.folder(), context.fileMark()),
            schema,
            request.version(),
            Leaf::uniformLayers,
            context.memoryLimit() / 4,
            request.batching().copiedBytes(),
            EncoderResources.onOneThread())) {
      LeafWriter writer = file.writer(leaf);
      int rows = 0;
      for (Rows batch = new Rows(leaf); source.next(batch); batch.clear()) {
        writer.append(forBuilder(batch, rows), 0, batch.count());
        rows += batch.count();
        context.advance(batch.count());
      }
      writer.finish();
      return file.finish(rows);
    }
  }

  private Rows forBuilder(Rows batch, int firstRow) {
    Rows copy = new Rows(batch.leaf());
    for (int row = 0; row < batch.count(); row++) {
      int level = batch.definition().get(row);
      copy.addEntry(0, level);
      if (level != 0 || deleted.contains(firstRow + row)) {
        copy.values().addBlanks(1);
      } else {
        Slice stored = batch.values().slice(row, row + 1);
        String text = new String(stored.array(), stored.position(), stored.remaining(), UTF_8);
        copy.values().add(Slice.of(stemming.forBuilder(text, stems).getBytes(UTF_8)));
      }
    }
    return copy;
  }
}
