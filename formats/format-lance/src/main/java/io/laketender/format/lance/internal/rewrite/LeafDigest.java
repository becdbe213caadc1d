package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.Selection;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * An order-sensitive digest of one leaf's rows that does not depend on how they are cut into
 * batches, or on what lies in the slots of nulls.
 */
public final class LeafDigest {
  private final Rows batch;
  private final Rows pending;
  private final Stream64 structure = new Stream64();
  private final Stream64 lengths = new Stream64();
  private final Stream64 content = new Stream64();
  private final Sink scratch = new Sink();
  private long entries;
  private long contentBytes;

  /**
   * Two different 32-bit checksums, both of which the processor computes at the speed of memory.
   */
  private static final class Stream64 {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();

    void update(Slice bytes) {
      first.update(bytes.array(), bytes.position(), bytes.remaining());
      second.update(bytes.array(), bytes.position(), bytes.remaining());
    }

    long value() {
      return first.getValue() << 32 | second.getValue();
    }
  }

  public LeafDigest(Leaf leaf) {
    batch = new Rows(leaf);
    pending = new Rows(leaf);
  }

  /** Adds the live rows of a fragment. */
  public void add(OpenFragment source, RewriteContext context) {
    scanContent(source, batch, this::add, context);
  }

  /**
   * Passes on the live rows of the leaf that {@code batch} is for, in a form that a rewrite keeps.
   */
  static void scanContent(
      OpenFragment source, Rows batch, Selection.RunConsumer next, RewriteContext context) {
    Leaf leaf = batch.leaf();
    Selection.RunConsumer runs =
        source
            .stored(leaf)
            .filter(stored -> leaf.field().isBlob())
            .map(stored -> digestingBlobsOf(stored.file(), context.store(), next))
            .orElse(next);
    source
        .select(0, source.fragment().rows())
        .scan(batch, source.read(leaf), 0, runs, () -> context.advance(0));
  }

  /**
   * Where a blob lies changes in a rewrite, so a digest of its bytes takes the place of its
   * position.
   */
  private static Selection.RunConsumer digestingBlobsOf(
      OpenFile file, ObjectStore store, Selection.RunConsumer next) {
    return new BlobMapping(
        file,
        blob -> {
          Stream64 bytes = new Stream64();
          blob.read(file, store, bytes::update);
          return blob.at(bytes.value(), 0);
        },
        next);
  }

  private void add(Rows rows, int fromRow, int toRow) {
    pending.append(rows, fromRow, toRow);
    if (pending.footprint() >= RowSource.BATCH_BYTES) {
      digestPending();
    }
  }

  public void writeTo(Sink out) {
    digestPending();
    LongStream.of(entries, structure.value(), lengths.value(), content.value())
        .forEach(part -> out.writeInteger(8, part));
  }

  private void digestPending() {
    digestLevels();
    Values values = pending.values();
    if (pending.definition().any() || hasNullItems(values)) {
      values = validValues();
    }
    content.update(values.data().slice());
    contentBytes += values.data().size();
    if (values.shape().isVariable()) {
      Values sizes = Values.integers(4);
      for (int i = 0; i < values.count(); i++) {
        sizes.addInteger(values.length(i));
      }
      lengths.update(sizes.data().slice());
    }
    entries += pending.entries();
    pending.clear();
  }

  private void digestLevels() {
    scratch.resize(0);
    int extent = Math.max(pending.repetition().extent(), pending.definition().extent());
    for (int entry = 0; entry < extent; entry++) {
      int levels = pending.repetition().get(entry) << 8 | pending.definition().get(entry);
      if (levels != 0) {
        scratch.writeInteger(8, (entries + entry) << 16 | levels);
      }
    }
    structure.update(scratch.slice());
  }

  /**
   * The values that are not null. Null items of fixed-size lists are zeroed, and their places
   * digested.
   */
  private Values validValues() {
    Values valid = new Values(pending.leaf().shape());
    pending.forEachValid(slot -> valid.append(pending.values(), slot, slot + 1));
    if (hasNullItems(valid)) {
      blankNullItems(valid);
    }
    return valid;
  }

  private void blankNullItems(Values values) {
    ValueShape shape = values.shape();
    int items = shape.itemsAt(shape.dimensions().size());
    long itemsBefore = contentBytes / shape.itemBytes();
    scratch.resize(0);
    for (int item = 0; item < values.count() * items; item++) {
      for (int depth = 0; depth < shape.dimensions().size(); depth++) {
        if (values.itemNulls(depth).get(item / (items / shape.itemsAt(depth + 1))) != 0) {
          Arrays.fill(
              values.data().array(),
              item * shape.itemBytes(),
              (item + 1) * shape.itemBytes(),
              (byte) 0);
          scratch.writeInteger(8, (itemsBefore + item) << 8 | depth);
          break;
        }
      }
    }
    lengths.update(scratch.slice());
  }

  private static boolean hasNullItems(Values values) {
    return IntStream.range(0, values.shape().dimensions().size())
        .anyMatch(depth -> values.itemNulls(depth).any());
  }
}
