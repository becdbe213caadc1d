package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Bytes;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.Codec;
import io.laketender.format.lance.internal.proto.FullZipLayout;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.List;

/**
 * Writes one full-zip page.
 *
 * @see <a href="https://lance.org/format/file/encoding/#full-zip-page-layout">Full-zip layout</a>
 */
final class FullZipWriter {
  private final Rows rows;
  private final Leaf leaf;
  private final PageLevels levels;
  private final FullZipLayout.Builder layout;
  private final Sink zipped = new Sink();

  FullZipWriter(Rows rows, PageLevels levels) {
    this.rows = rows;
    this.levels = levels;
    leaf = rows.leaf();
    layout =
        FullZipLayout.newBuilder()
            .setRepetitionBits(Bytes.bitsOf(leaf.listsFrom(0)))
            .setDefinitionBits(Bytes.bitsOf(levels.maxLevel()))
            .setLevelCount(rows.entries())
            .setValueCount(rows.values().count())
            .addAllLayers(levels.kinds());
  }

  EncodedPage writeFixed() {
    FixedLayout fixed = new FixedLayout(rows.values());
    layout.setValues(fixed.codec()).setValueBits(Math.toIntExact(8 * fixed.bytesFor(1)));
    if (controlBytes() == 0
        && fixed.buffers() == 1
        && leaf.shape().kind() != ValueShape.Kind.BOOLEAN) {
      return page(List.of(rows.values().data().slice()));
    }
    Slice index = zip((slot, valid) -> fixed.write(slot, slot + 1, buffer -> zipped));
    return page(leaf.hasLists() ? List.of(zipped.slice(), index) : List.of(zipped.slice()));
  }

  /**
   * Writes {@code values}, which are the rows' own or their FSST codes, compressing each if asked.
   * That is always by zstd, because Lance fails on a null among lz4 values.
   */
  EncodedPage writeVariable(Values values, boolean compress, int level) {
    int lengthWidth = leaf.shape().lengthBytes();
    Codec codec =
        leaf.shape().kind() == ValueShape.Kind.PACKED
            ? packedCodec()
            : Codecs.variableOrCoded(values);
    layout
        .setLengthBits(8 * lengthWidth)
        .setValues(compress ? Codecs.compressed(Compression.ZSTD, codec) : codec);
    Slice index =
        zip(
            (slot, valid) -> {
              if (valid) {
                int at = zipped.extend(lengthWidth);
                Slice value = values.slice(slot, slot + 1);
                if (compress) {
                  Compression.ZSTD.compress(value, level, zipped);
                } else {
                  zipped.write(value);
                }
                Bytes.put(zipped.array(), at, lengthWidth, zipped.size() - at - lengthWidth);
              }
            });
    return page(List.of(zipped.slice(), index));
  }

  private interface SlotWriter {
    void write(int slot, boolean valid);
  }

  /** Writes every entry, and returns the index of where each row begins. */
  private Slice zip(SlotWriter slots) {
    zipped.reserve(rows.footprint() + (long) controlBytes() * rows.entries());
    Values rowStarts = Values.integers(4);
    int slot = 0;
    for (int entry = 0; entry < rows.entries(); entry++) {
      int repetition = rows.repetition().get(entry);
      int definition = rows.definition().get(entry);
      if (repetition == leaf.listsFrom(0)) {
        rowStarts.addInteger(zipped.size());
      }
      zipped.writeInteger(
          controlBytes(),
          (long) repetition << layout.getDefinitionBits() | levels.stored(definition));
      if (leaf.hasSlot(definition)) {
        slots.write(slot++, definition == 0);
      }
    }
    rowStarts.addInteger(zipped.size());
    return rowStarts.resized(Bytes.widthFor(Bytes.bitsOf(zipped.size()))).data().slice();
  }

  private Codec packedCodec() {
    Codec.VariablePacked.Builder packed = Codec.VariablePacked.newBuilder();
    for (ValueShape member : leaf.shape().members()) {
      if (member.isVariable()) {
        packed
            .addMembersBuilder()
            .setValues(Codecs.variable(member.lengthBytes()))
            .setLengthBits(8L * member.lengthBytes());
      } else {
        packed
            .addMembersBuilder()
            .setValues(new FixedLayout(new Values(member)).codec())
            .setValueBits(8L * member.width());
      }
    }
    return Codec.newBuilder().setVariablePacked(packed).build();
  }

  private int controlBytes() {
    return Bytes.widthFor(layout.getRepetitionBits() + layout.getDefinitionBits());
  }

  private EncodedPage page(List<Slice> buffers) {
    return new EncodedPage(
        rows.count(),
        EncodingMessages.of(PageLayout.newBuilder().setFullZip(layout).build()),
        buffers);
  }
}
