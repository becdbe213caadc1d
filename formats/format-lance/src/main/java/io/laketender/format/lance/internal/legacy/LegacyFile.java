package io.laketender.format.lance.internal.legacy;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Bitmaps;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.Flags;
import io.laketender.format.lance.internal.column.Nesting;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.FileBytes;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.LegacyMetadata;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.LogicalTypes;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/**
 * An open file of version 0.1. Its page table has a position and a length for each field id from
 * the lowest up, and within that for each group.
 *
 * @see <a href="https://lance.org/format/file/encoding/#older-encoding-strategies">Older
 *     encodings</a>
 */
public final class LegacyFile {
  private static final int FOOTER_SIZE = 16;
  public static final int TABLE_ENTRY = 16;

  /** The version numbers 0 and 2, then the signature. */
  public static final long FOOTER_END = 0x434E414C_0002_0000L;

  private final FileBytes bytes;
  private final List<Integer> fieldIds;
  private final int lowestId;
  private final List<Integer> groupStarts;
  private final Slice pageTable;

  private LegacyFile(FileBytes bytes, List<Integer> fieldIds) {
    if (fieldIds.isEmpty() || Collections.min(fieldIds) < 0) {
      throw new UnsupportedTableException("replaced columns in file version 0.1 are not supported");
    }
    this.bytes = bytes;
    this.fieldIds = fieldIds;
    lowestId = Collections.min(fieldIds);
    LegacyMetadata metadata = metadata(bytes);
    groupStarts = metadata.getGroupStartsList();
    pageTable =
        bytes.read(
            metadata.getPageTablePosition(),
            (Collections.max(fieldIds) - lowestId + 1L) * groups() * TABLE_ENTRY);
  }

  /** The size is looked up, because some Lance releases recorded it before writing the footer. */
  public static LegacyFile open(ObjectStore store, DataFile file) {
    return OpenFile.blaming(
        file.location(),
        () -> new LegacyFile(new FileBytes(store, file.location(), 0), file.fieldIds()));
  }

  /**
   * The schema of what such files hold: only the keys of a dictionary, whose entries the manifest
   * has.
   */
  public static SchemaRecord asStored(SchemaRecord schema) {
    SchemaRecord.Builder stored = schema.toBuilder();
    for (FieldRecord.Builder field : stored.getFieldsBuilderList()) {
      Matcher dictionary = LogicalTypes.DICTIONARY.matcher(field.getLogicalType());
      if (dictionary.matches()) {
        field.setLogicalType(dictionary.group(2));
      }
    }
    return stored.build();
  }

  public long size() {
    return bytes.size();
  }

  public long rows() {
    return groupStarts.isEmpty() ? 0 : groupStarts.get(groups());
  }

  public boolean has(Leaf leaf) {
    return fieldIds.contains(leaf.field().id());
  }

  /** A group at a time. */
  public RowSource read(Leaf leaf) {
    Iterator<Integer> groups =
        IntStream.range(0, groups()).filter(group -> rowsOf(group) != 0).iterator();
    return out ->
        groups.hasNext()
            && OpenFile.blaming(bytes.location(), () -> readGroup(groups.next(), out)).entries()
                > 0;
  }

  private Rows readGroup(int group, Rows out) {
    Leaf leaf = out.leaf();
    List<Nesting.Layer> layers = new ArrayList<>();
    int slots = MalformedException.size(rowsOf(group));
    for (int layer = 0; layer < leaf.layers() - 1; layer++) {
      Values offsets = Values.integers(leaf.field(layer).offsetBytes());
      layers.add(new Nesting.Layer(slots, new Flags(), offsets));
      if (leaf.isList(layer)) {
        offsets.addStored(
            page(leaf.field(layer), group, (slots + 1L) * offsets.width()),
            8L * offsets.width(),
            1,
            slots + 1);
        slots = MalformedException.size(offsets.integer(slots));
      }
    }
    Values values = values(leaf, group, slots);
    Flags nulls = new Flags();
    boolean emptyIsNull =
        leaf.shape().kind() == ValueShape.Kind.NULL
            || (leaf.shape().isVariable() && leaf.field().record().getNullable());
    for (int slot = 0; emptyIsNull && slot < slots; slot++) {
      nulls.set(slot, values.length(slot) == 0 ? 1 : 0);
    }
    layers.add(Nesting.Layer.of(slots, nulls));
    Nesting.shred(layers, values, out);
    return out;
  }

  /** A page of strings is their positions in the file, and one more for the end. */
  private Values values(Leaf leaf, int group, int count) {
    ValueShape shape = leaf.shape();
    Values values = new Values(shape);
    if (!shape.isVariable()) {
      int items = shape.itemsAt(shape.dimensions().size());
      values.addStored(
          page(leaf.field(), group, Bitmaps.bytesFor(shape.itemBits() * items * count)),
          shape.itemBits(),
          items,
          count);
      return values;
    }
    Slice positions = page(leaf.field(), group, 8 * (count + 1L));
    long start = positions.read(8);
    Slice content =
        bytes.read(
            start, (count == 0 ? start : positions.range(8 * (count - 1L), 8).read(8)) - start);
    for (int i = 0; i < count; i++) {
      long end = positions.read(8);
      values.add(content.take(end - start));
      start = end;
    }
    return values;
  }

  private Slice page(FieldNode field, int group, long length) {
    return bytes.read(
        pageTable
            .range(((long) (field.id() - lowestId) * groups() + group) * TABLE_ENTRY, 8)
            .read(8),
        length);
  }

  private int groups() {
    return Math.max(0, groupStarts.size() - 1);
  }

  private int rowsOf(int group) {
    return groupStarts.get(group + 1) - groupStarts.get(group);
  }

  private static LegacyMetadata metadata(FileBytes bytes) {
    Slice footer = bytes.read(bytes.size() - FOOTER_SIZE, FOOTER_SIZE);
    long position = footer.read(8);
    long end = footer.read(8);
    MalformedException.require(
        end >>> 32 == FOOTER_END >>> 32 && (int) end >>> 16 <= 2 && (short) end == 0,
        "it does not end like a Lance file of version 0.1");
    try {
      return LegacyMetadata.parseFrom(
          bytes.read(position + 4, bytes.read(position, 4).read(4)).asBuffer());
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("its metadata does not parse");
    }
  }
}
