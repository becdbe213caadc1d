package io.laketender.format.lance.internal.array;

import static java.util.Objects.requireNonNull;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.codec.Dictionary;
import io.laketender.format.lance.internal.codec.EncodingHints;
import io.laketender.format.lance.internal.codec.SymbolCoder;
import io.laketender.format.lance.internal.column.Flags;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.proto.ArrayEncoding;
import io.laketender.format.lance.internal.proto.Nothing;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one page of file version 2.0, from rows with no list above them. */
public final class ArrayEncoder {
  /** Lance's own limits for a dictionary that the type does not ask for. */
  private static final int MAX_AUTOMATIC_ENTRIES = 99;

  private static final int MIN_AUTOMATIC_ROWS = 100;

  private final List<Slice> buffers = new ArrayList<>();
  private final EncodingHints hints;

  private ArrayEncoder(Rows rows) {
    hints = new EncodingHints(rows.leaf().field());
  }

  public static List<EncodedPage> encodeValues(Rows rows) {
    ArrayEncoder encoder = new ArrayEncoder(rows);
    Values values = rows.values();
    ValueShape shape = values.shape();
    if (shape.kind() == ValueShape.Kind.PACKED) {
      return encoder.page(rows, encoder.packed(rows));
    }
    boolean automatic =
        shape.kind() == ValueShape.Kind.TEXT
            && shape.lengthBytes() == 4
            && values.count() >= MIN_AUTOMATIC_ROWS;
    ArrayEncoding dictionary =
        shape.isDictionary() || automatic ? encoder.dictionary(values, rows.definition()) : null;
    return encoder.page(
        rows, dictionary != null ? dictionary : encoder.plain(values, rows.definition()));
  }

  /** Writes lists, given as one length each. */
  public static List<EncodedPage> encodeLists(Rows lengths) {
    ArrayEncoder encoder = new ArrayEncoder(lengths);
    long items = IntStream.range(0, lengths.count()).mapToLong(lengths.values()::integer).sum();
    ArrayEncoding ends =
        encoder.ends(lengths.count(), lengths.values()::integer, lengths.definition(), items + 1);
    return encoder.page(
        lengths,
        ArrayEncoding.newBuilder()
            .setListEnds(
                ArrayEncoding.ListEnds.newBuilder()
                    .setEnds(ends)
                    .setNullMarker(items + 1)
                    .setItems(items))
            .build());
  }

  /** The only page of a struct's column. */
  public static EncodedPage structHeader(long rows) {
    return new EncodedPage(
        rows,
        EncodingMessages.of(
            ArrayEncoding.newBuilder().setStructHeader(Nothing.getDefaultInstance()).build()),
        List.of());
  }

  private ArrayEncoding plain(Values values, Flags nulls) {
    if (values.shape().isVariable()) {
      return values.shape().lengthBytes() == 4
              && hints.demandsSymbols()
              && hints.suitsSymbols(values)
          ? coded(values, nulls)
          : binary(values, nulls);
    }
    return fixed(values, nulls, 0);
  }

  private ArrayEncoding fixed(Values values, Flags nulls, int depth) {
    ValueShape shape = values.shape();
    int items = values.count() * shape.itemsAt(depth);
    ArrayEncoding.Nullable.Builder nullable = ArrayEncoding.Nullable.newBuilder();
    if (depth == 0 && IntStream.range(0, items).allMatch(i -> nulls.get(i) != 0)) {
      return ArrayEncoding.newBuilder()
          .setNullable(nullable.setAll(Nothing.getDefaultInstance()))
          .build();
    }
    ArrayEncoding inner;
    if (depth < shape.dimensions().size()) {
      inner =
          ArrayEncoding.newBuilder()
              .setFixedList(
                  ArrayEncoding.FixedList.newBuilder()
                      .setDimension(shape.dimensions().get(depth))
                      .setItems(fixed(values, values.itemNulls(depth), depth + 1)))
              .build();
    } else {
      inner = flat(shape.itemBits(), values.stored(0, values.count()));
    }
    if (!nulls.any()) {
      return withoutNulls(inner);
    }
    Sink validity = new Sink();
    nulls.writeValidity(0, items, validity);
    nullable.getSomeBuilder().setValidity(flat(1, validity.slice())).setValues(inner);
    return ArrayEncoding.newBuilder().setNullable(nullable).build();
  }

  private ArrayEncoding binary(Values values, Flags nulls) {
    long nullMarker = values.data().size() + 1L;
    ArrayEncoding.Binary.Builder binary =
        ArrayEncoding.Binary.newBuilder()
            .setNullMarker(nullMarker)
            .setEnds(ends(values.count(), values::length, nulls, nullMarker));
    Optional<Compression> compression = hints.compression();
    if (compression.isEmpty()) {
      return ArrayEncoding.newBuilder()
          .setBinary(binary.setBytes(flat(8, values.data().slice())))
          .build();
    }
    Sink compressed = new Sink();
    compression.get().compress(values.data().slice(), hints.compressionLevel(), compressed);
    ArrayEncoding.Builder bytes = flat(8, compressed.slice()).toBuilder();
    bytes
        .getFlatBuilder()
        .getCompressionBuilder()
        .setScheme(compression.get().name().toLowerCase(Locale.ROOT));
    return ArrayEncoding.newBuilder().setBinary(binary.setBytes(bytes)).build();
  }

  private ArrayEncoding coded(Values values, Flags nulls) {
    Values codes =
        SymbolCoder.trainedOn(values).compress(values, EncoderResources.onOneThread().newLease());
    return ArrayEncoding.newBuilder()
        .setFsst(
            ArrayEncoding.Fsst.newBuilder()
                .setSymbols(requireNonNull(codes.symbols()).serialize())
                .setCodes(binary(codes, nulls)))
        .build();
  }

  /**
   * In a dictionary type, nulls point at a null entry; in an automatic dictionary they are key 0.
   * Null if the latter grows too large.
   */
  private @Nullable ArrayEncoding dictionary(Values values, Flags nulls) {
    boolean declared = values.shape().isDictionary();
    Dictionary dictionary = new Dictionary(values.shape());
    Values keys = Values.integers(declared ? values.shape().keyBytes() : 1);
    int firstKey = !declared || nulls.any() ? 1 : 0;
    for (int i = 0; i < values.count(); i++) {
      keys.addInteger(nulls.get(i) != 0 ? 0 : firstKey + dictionary.keyOf(values, i));
      if (!declared && dictionary.entries().count() > MAX_AUTOMATIC_ENTRIES) {
        return null;
      }
    }
    if (!declared && dictionary.entries().count() == 0) {
      return null;
    }
    Values entries = new Values(values.shape());
    Flags nullEntries = new Flags();
    entries.addBlanks(declared ? firstKey : 0);
    nullEntries.fill(0, entries.count(), 1);
    entries.append(dictionary.entries(), 0, dictionary.entries().count());
    return ArrayEncoding.newBuilder()
        .setDictionary(
            ArrayEncoding.Dictionary.newBuilder()
                .setKeys(withoutNulls(flat(8L * keys.width(), keys.data().slice())))
                .setEntries(plain(entries, nullEntries))
                .setEntryCount(entries.count()))
        .build();
  }

  private ArrayEncoding packed(Rows rows) {
    if (rows.definition().any() || rows.leaf().shape().isVariable()) {
      throw new UnsupportedTableException(
          "file version 2.0 cannot hold nulls or strings in the packed struct " + rows.leaf());
    }
    ArrayEncoding.Packed.Builder packed =
        ArrayEncoding.Packed.newBuilder().setBuffer(buffer(rows.values().data().slice()));
    for (ValueShape member : rows.leaf().shape().members()) {
      // A member's encoding only tells its width; it has no buffer of its own.
      Values one = new Values(member);
      one.addBlanks(1);
      packed.addMembers(new ArrayEncoder(rows).fixed(one, new Flags(), 0));
    }
    return ArrayEncoding.newBuilder().setPacked(packed).build();
  }

  private ArrayEncoding ends(int count, IntToLongFunction length, Flags nulls, long nullMarker) {
    Sink ends = new Sink();
    long end = 0;
    for (int i = 0; i < count; i++) {
      end += length.applyAsLong(i);
      ends.writeInteger(8, nulls.get(i) != 0 ? end + nullMarker : end);
    }
    return withoutNulls(flat(64, ends.slice()));
  }

  private ArrayEncoding flat(long bits, Slice bytes) {
    return ArrayEncoding.newBuilder()
        .setFlat(ArrayEncoding.Flat.newBuilder().setBits(bits).setBuffer(buffer(bytes)))
        .build();
  }

  private ArrayEncoding.BufferRef buffer(Slice bytes) {
    buffers.add(bytes);
    return ArrayEncoding.BufferRef.newBuilder().setIndex(buffers.size() - 1).build();
  }

  private static ArrayEncoding withoutNulls(ArrayEncoding values) {
    ArrayEncoding.Builder encoding = ArrayEncoding.newBuilder();
    encoding.getNullableBuilder().getNoneBuilder().setValues(values);
    return encoding.build();
  }

  private List<EncodedPage> page(Rows rows, ArrayEncoding encoding) {
    return List.of(new EncodedPage(rows.count(), EncodingMessages.of(encoding), buffers));
  }
}
