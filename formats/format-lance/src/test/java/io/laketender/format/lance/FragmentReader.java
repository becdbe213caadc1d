package io.laketender.format.lance;

import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads the live rows of a fragment as Arrow batches. */
final class FragmentReader extends ArrowReader {
  private final TableSchema schema;
  private final OpenFragment fragment;
  private final List<RowCursor> cursors;
  private final int batchRows;
  private long position;

  /**
   * Reads the fields of {@code schema}, which may be some of the table's, up to {@code batchRows}
   * at a time.
   */
  FragmentReader(
      SchemaRecord schema,
      StoredFragment fragment,
      ObjectStore store,
      BufferAllocator allocator,
      int batchRows) {
    super(allocator);
    if (batchRows < 1) {
      throw new IllegalArgumentException("a batch needs at least one row, not " + batchRows);
    }
    TableSchema parsed = TableSchema.of(schema).withoutBlobs();
    OpenFragment open = new OpenFragment(fragment, parsed.leaves(), store);
    this.schema = parsed;
    this.fragment = open;
    this.batchRows = batchRows;
    cursors = parsed.leaves().stream().map(leaf -> new RowCursor(leaf, open.read(leaf))).toList();
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    Selection selection = fragment.select(position, fragment.fragment().rows()).first(batchRows);
    if (selection.liveRows() == 0) {
      return false;
    }
    List<Rows> leaves = new ArrayList<>();
    for (int i = 0; i < cursors.size(); i++) {
      leaves.add(take(schema.leaves().get(i), cursors.get(i), selection));
    }
    position = selection.to();
    loadRecordBatch(BatchBuilder.build(leaves, (int) selection.liveRows(), allocator));
    return true;
  }

  private static Rows take(Leaf leaf, RowCursor cursor, Selection selection) {
    Rows live = new Rows(leaf);
    RowSource range =
        RowSource.inBatches(
            (selection.to() - selection.from()) * leaf.fanOut(),
            RowSource.batchRows(leaf, 64),
            (first, count, out) -> cursor.advance(count, out));
    selection.scan(new Rows(leaf), range, selection.from() * leaf.fanOut(), live::append, () -> {});
    return live;
  }

  /** Not counted, so always 0. */
  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected void closeReadSource() {}

  @Override
  protected Schema readSchema() {
    return ArrowSchemas.toArrow(schema.record());
  }
}
