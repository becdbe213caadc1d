package io.laketender.format.lance.internal.structural;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.codec.ColumnSymbols;
import io.laketender.format.lance.internal.codec.Dictionary;
import io.laketender.format.lance.internal.codec.EncodingHints;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.page.EncodedPage;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.page.PageEncoder;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the layout and the codecs of each page of one leaf. It serves one thread at a time.
 *
 * @see <a href="https://lance.org/format/file/encoding/#structural-encoding">Structural
 *     encoding</a>
 */
public final class StructuralEncoder implements PageEncoder {

  private static final int HUGE_VALUE = 32 << 10;
  private static final int MIN_DICTIONARY_INPUT = 100;

  private final FileVersion version;
  private final BitSet nullableLayers;
  private final EncodingHints hints;
  private final ValueShape shape;
  private final EncoderResources.Lease lease;
  private final ColumnSymbols symbols = new ColumnSymbols();

  /** The {@code nullableLayers} are declared nullable in every page. */
  public StructuralEncoder(
      Leaf leaf, FileVersion version, BitSet nullableLayers, EncoderResources resources) {
    lease = resources.newLease();
    this.version = version;
    this.nullableLayers = nullableLayers;
    hints = new EncodingHints(leaf.field());
    shape = leaf.shape();
  }

  @Override
  public List<EncodedPage> encode(Rows rows) {
    if (rows.leaf().field().isFirstBlobFormat()) {
      return BlobPages.encode(rows, version);
    }
    PageLevels levels = PageLevels.choose(rows, nullableLayers);
    if (!rows.hasValidValue() || shape.kind() == ValueShape.Kind.EMPTY_STRUCT) {
      return List.of(ConstantPages.withoutValues(rows, levels, version));
    }
    Optional<EncodedPage> page =
        version == FileVersion.V2_1 ? Optional.empty() : ConstantPages.ofOneValue(rows, levels);
    page =
        page.or(
            () ->
                shape.isDictionary()
                    ? declaredDictionary(rows, levels)
                    : dictionaryIfSmaller(rows, levels).or(() -> plain(rows, levels)));
    return page.map(List::of).orElseGet(() -> overflowing(rows, levels));
  }

  @Override
  public void recycle() {
    lease.clear();
  }

  /** Long stretches of empty lists, or wide values, do not fit a chunk. */
  private List<EncodedPage> overflowing(Rows rows, PageLevels levels) {
    int count = rows.count();
    int fanOut = rows.leaf().fanOut();
    int middle = count / fanOut / 2 * fanOut;
    if (middle > 0) {
      return Stream.of(rows.range(0, middle), rows.range(middle, count))
          .flatMap(half -> encode(half).stream())
          .toList();
    }
    if (shape.isDictionary() || !canZip(rows, levels)) {
      throw new UnsupportedTableException(
          "a row of " + rows.leaf() + " fits no page layout that Lance reads reliably");
    }
    return List.of(fullZip(rows, levels, rows.values()));
  }

  private Optional<EncodedPage> plain(Rows rows, PageLevels levels) {
    Values values = rows.values();
    boolean variablePacked = shape.kind() == ValueShape.Kind.PACKED && shape.isVariable();
    boolean wide =
        hints.demandsFullZip()
            || (!hints.demandsMiniBlocks() && values.maxLength() >= ValueShape.WIDE_BYTES);
    values = codedIfSmaller(values);
    if ((variablePacked || wide) && canZip(rows, levels)) {
      return Optional.of(fullZip(rows, levels, values));
    }
    return variablePacked
        ? Optional.empty()
        : new MiniBlockWriter(rows, levels, ChunkChoice.of(values, hints), version, lease)
            .write(null);
  }

  private Values codedIfSmaller(Values values) {
    if (values.symbols() != null
        || !shape.isVariable()
        || !hints.suitsSymbols(values)
        || compressesEach(values)) {
      return values;
    }
    Values coded = symbols.compress(values, lease);
    return coded.data().size() < values.data().size() ? coded : values;
  }

  private EncodedPage fullZip(Rows rows, PageLevels levels, Values values) {
    if (!shape.isVariable()) {
      BitSet nullable = PageLevels.nullableWhenZipped(rows.leaf());
      nullable.or(nullableLayers);
      return new FullZipWriter(rows, PageLevels.choose(rows, nullable)).writeFixed();
    }
    boolean raw = values.symbols() == null && shape.kind() != ValueShape.Kind.PACKED;
    return new FullZipWriter(rows, levels)
        .writeVariable(
            values,
            raw && (hints.compression().isPresent() || compressesEach(values)),
            hints.compressionLevel());
  }

  private boolean compressesEach(Values values) {
    return !hints.plain() && !hints.demandsSymbols() && values.maxLength() > HUGE_VALUE;
  }

  /**
   * Lance's full-zip reader counts a nullable struct above a list among the layers whose nulls have
   * a slot.
   */
  private boolean canZip(Rows rows, PageLevels levels) {
    Leaf leaf = rows.leaf();
    boolean misread =
        rows.entries() > rows.values().count()
            && IntStream.range(0, leaf.layers())
                .filter(leaf::isStructAboveList)
                .anyMatch(levels::isNullable);
    if (misread || shape.isVariable()) {
      return !misread;
    }
    boolean wholeBytes = new FixedLayout(rows.values()).dataBits() % 8 == 0;
    return wholeBytes && shape.kind() != ValueShape.Kind.PACKED;
  }

  private Optional<EncodedPage> declaredDictionary(Rows rows, PageLevels levels) {
    Dictionary dictionary = new Dictionary(shape);
    Values keys = Values.integers(shape.keyBytes());
    for (int entry = 0; entry < rows.entries(); entry++) {
      int definition = rows.definition().get(entry);
      if (rows.leaf().hasSlot(definition)) {
        keys.addInteger(definition == 0 ? dictionary.keyOf(rows.values(), keys.count()) : 0);
      }
    }
    return new MiniBlockWriter(rows, levels, ChunkChoice.of(keys, hints), version, lease)
        .write(dictionary.entries());
  }

  private Optional<EncodedPage> dictionaryIfSmaller(Rows rows, PageLevels levels) {
    Values values = rows.values();
    if (!suitsDictionary(values)) {
      return Optional.empty();
    }
    Dictionary dictionary = new Dictionary(shape);
    Values keys = dictionary.keysOf(values, hints.maxDictionaryEntries(values.count()));
    if (keys == null) {
      return Optional.empty();
    }
    ChunkChoice choice = ChunkChoice.of(keys, hints);
    boolean smaller =
        choice.bytes() + dictionary.entries().footprint()
            < hints.maxDictionaryShare() * ChunkChoice.of(values, hints).bytes();
    return smaller
        ? new MiniBlockWriter(rows, levels, choice, version, lease).write(dictionary.entries())
        : Optional.empty();
  }

  private boolean suitsDictionary(Values values) {
    if (values.count() < MIN_DICTIONARY_INPUT
        || values.symbols() != null
        || hints.demandsFullZip()) {
      return false;
    }
    if (shape.isVariable()) {
      return shape.kind() != ValueShape.Kind.PACKED;
    }
    return shape.isScalar()
        && (shape.width() == 16 || (shape.width() == 8 && version != FileVersion.V2_1));
  }
}
