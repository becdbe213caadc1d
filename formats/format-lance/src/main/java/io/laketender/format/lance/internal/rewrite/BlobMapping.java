package io.laketender.format.lance.internal.rewrite;

import io.laketender.format.lance.internal.blob.BlobRef;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.read.Selection;
import java.util.function.UnaryOperator;

/** Passes on the rows of a blob column of {@code source}, with each reference replaced. */
record BlobMapping(OpenFile source, UnaryOperator<BlobRef> replace, Selection.RunConsumer next)
    implements Selection.RunConsumer {
  @Override
  public void accept(Rows references, int fromRow, int toRow) {
    Rows replaced = source.reading(() -> BlobRef.map(references, fromRow, toRow, replace));
    next.accept(replaced, 0, replaced.count());
  }
}
