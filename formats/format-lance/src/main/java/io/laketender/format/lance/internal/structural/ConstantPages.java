package io.laketender.format.lance.internal.structural;

import com.google.protobuf.ByteString;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.ConstantLayout;
import io.laketender.format.lance.internal.proto.LayerKind;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pages whose valid values are all the same, or that have none.
 *
 * @see <a href="https://lance.org/format/file/encoding/#constant-page-layout">Constant layout</a>
 */
final class ConstantPages {
  private static final int MAX_INLINE_BYTES = 32;

  private ConstantPages() {}

  static RowSource read(Leaf leaf, ConstantLayout layout, PageBuffers buffers, long rows) {
    boolean valueInBuffer = !layout.hasValue() && buffers.count() % 2 == 1;
    Slice value =
        valueInBuffer
            ? valueOf(buffers.read(0), leaf.shape())
            : Slice.of(layout.getValue().toByteArray());
    boolean hasValue =
        layout.hasValue() || valueInBuffer || leaf.shape().kind() == ValueShape.Kind.EMPTY_STRUCT;
    int first = valueInBuffer ? 1 : 0;
    if (buffers.count() == first || buffers.size(first) + buffers.size(first + 1) == 0) {
      MalformedException.require(!leaf.hasLists(), "a page of lists has no levels");
      return !hasValue
          ? RowSource.nulls(leaf, leaf.layers() - 1, rows)
          : RowSource.inBatches(
              rows,
              RowSource.batchRows(leaf, value.remaining()),
              (from, count, out) -> {
                out.addEntries(count);
                out.values().addRepeated(value, count);
              });
    }
    Values repetition =
        levels(
            layout.hasRepetition() ? layout.getRepetition() : null,
            buffers.read(first),
            layout.getRepetitionCount());
    Values definition =
        levels(
            layout.hasDefinition() ? layout.getDefinition() : null,
            buffers.read(first + 1),
            layout.getDefinitionCount());
    return withLevels(
        new PageLevels(leaf, layout.getLayersList()),
        repetition,
        definition,
        hasValue ? value : null);
  }

  /**
   * Batches end at rows, and are bounded since a few bytes of levels can stand for many wide slots.
   */
  private static RowSource withLevels(
      PageLevels levels, Values repetition, Values definition, @Nullable Slice value) {
    int entries = Math.max(repetition.count(), definition.count());
    return new RowSource() {
      private int entry;

      @Override
      public boolean next(Rows out) {
        for (; entry < entries; entry++) {
          long repeats = repetition.count() == 0 ? 0 : repetition.integer(entry);
          if (repeats == out.leaf().listsFrom(0) && out.isFullBatch()) {
            break;
          }
          add(repeats, out);
        }
        return out.entries() > 0;
      }

      private void add(long repeats, Rows out) {
        int level =
            levels.addEntry(repeats, definition.count() == 0 ? 0 : definition.integer(entry), out);
        if (level == 0 && value != null) {
          out.values().addRepeated(value, 1);
        } else if (out.leaf().hasSlot(level)) {
          out.values().addBlanks(1);
          out.definition().set(out.entries() - 1, level == 0 ? 1 : 0);
        }
      }
    };
  }

  /** A count and the sizes of the buffers of a one-value Arrow array, then those buffers. */
  private static Slice valueOf(Slice stored, ValueShape shape) {
    MalformedException.require(
        stored.read(4) == (shape.isVariable() ? 2 : 1), "a constant has the wrong buffers");
    long firstSize = stored.read(4);
    if (!shape.isVariable()) {
      return stored.take(shape.width());
    }
    stored.consume(4);
    Slice offsets = stored.take(firstSize);
    long start = offsets.read(shape.lengthBytes());
    return stored.range(start, offsets.read(shape.lengthBytes()) - start);
  }

  private static Values levels(@Nullable Codec codec, Slice stored, long count) {
    Values levels = Values.integers(2);
    if (codec == null) {
      levels.addStored(stored, 16, 1, stored.remaining() / 2);
    } else {
      ChunkDecoder.decodeBlock(codec, stored, MalformedException.size(count), levels);
    }
    return levels;
  }

  /** A page for rows without a valid value. */
  static EncodedPage withoutValues(Rows rows, PageLevels levels, FileVersion version) {
    ConstantLayout.Builder layout = ConstantLayout.newBuilder();
    if (rows.leaf().layers() == 1) {
      return page(rows, layout.addLayers(LayerKind.NULLABLE_ITEM), List.of());
    }
    Values repetition = levels.repetitionOf(rows);
    Values definition = levels.definitionOf(rows);
    layout.addAllLayers(levels.kinds());
    if (version == FileVersion.V2_1) {
      return page(rows, layout, List.of(repetition.data().slice(), definition.data().slice()));
    }
    LevelEncoder repetitionEncoder = new LevelEncoder(repetition, version);
    LevelEncoder definitionEncoder = new LevelEncoder(definition, version);
    repetitionEncoder
        .codec()
        .ifPresent(codec -> layout.setRepetition(codec).setRepetitionCount(repetition.count()));
    definitionEncoder
        .codec()
        .ifPresent(codec -> layout.setDefinition(codec).setDefinitionCount(definition.count()));
    return page(
        rows,
        layout,
        List.of(
            repetitionEncoder.encode(0, repetition.count()),
            definitionEncoder.encode(0, definition.count())));
  }

  /**
   * A page without buffers, if the rows need no levels and are one small value. Only 2.2 has such
   * pages.
   */
  static Optional<EncodedPage> ofOneValue(Rows rows, PageLevels levels) {
    Values values = rows.values();
    ValueShape shape = values.shape();
    boolean scalar = shape.isScalar() && !shape.isDictionary();
    if (!scalar
        || shape.width() > MAX_INLINE_BYTES
        || rows.leaf().layers() > 1
        || levels.maxLevel() > 0) {
      return Optional.empty();
    }
    byte[] data = values.data().array();
    int end = values.data().size();
    if (!Arrays.equals(data, 0, end - shape.width(), data, shape.width(), end)) {
      return Optional.empty();
    }
    return Optional.of(
        page(
            rows,
            ConstantLayout.newBuilder()
                .addAllLayers(levels.kinds())
                .setValue(ByteString.copyFrom(data, 0, shape.width())),
            List.of()));
  }

  private static EncodedPage page(Rows rows, ConstantLayout.Builder layout, List<Slice> buffers) {
    return new EncodedPage(
        rows.count(),
        EncodingMessages.of(PageLayout.newBuilder().setConstant(layout).build()),
        buffers);
  }
}
