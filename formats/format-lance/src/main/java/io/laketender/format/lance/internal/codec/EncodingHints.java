package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Optional;

/**
 * What a field's {@code lance-encoding:*} metadata asks of the writer. A value that is not
 * understood asks nothing.
 *
 * @see <a
 *     href="https://lance.org/format/file/encoding/#compression-configuration">Configuration</a>
 */
public record EncodingHints(FieldNode field) {
  /** Below this, a symbol table costs more than it saves. */
  private static final int MIN_SYMBOL_INPUT = 32 << 10;

  public Optional<Compression> compression() {
    return hint("compression").flatMap(Compression::named);
  }

  public int compressionLevel() {
    return (int) number("compression-level", 0);
  }

  /** Whether values are to be stored just as they are. */
  public boolean plain() {
    return is("compression", "none");
  }

  public boolean demandsSymbols() {
    return is("compression", "fsst");
  }

  /** Whether FSST should be tried on these values. */
  public boolean suitsSymbols(Values values) {
    boolean wanted =
        demandsSymbols()
            || (hint("compression").isEmpty() && values.shape().kind() == ValueShape.Kind.TEXT);
    return wanted
        && values.shape().kind() != ValueShape.Kind.PACKED
        && values.data().size() >= MIN_SYMBOL_INPUT
        && values.maxLength() >= 5;
  }

  /** Whether values are split into byte planes before they are compressed. */
  public boolean splitsBytes(ValueShape shape) {
    return compression().isPresent()
        && (is("bss", "on") || (shape.kind() == ValueShape.Kind.FLOAT && !is("bss", "off")));
  }

  public boolean demandsFullZip() {
    return is("structural-encoding", "fullzip");
  }

  public boolean demandsMiniBlocks() {
    return is("structural-encoding", "miniblock");
  }

  /** The bytes of text that a chunk aims at. */
  public int chunkBytes() {
    return (int) Math.max(256, Math.min(16 << 10, number("minichunk-size", 4096)));
  }

  /** The most runs for each value at which run lengths are considered. */
  public double maxRunShare() {
    return number("rle-threshold", 1);
  }

  /** The most distinct values among {@code count} for which a dictionary is considered. */
  public int maxDictionaryEntries(int count) {
    return (int) Math.min(100_000, count / Math.max(1, number("dict-divisor", 2)));
  }

  /** The share of the plain size that a dictionary has to stay under. */
  public double maxDictionaryShare() {
    return number("dict-size-ratio", 0.8);
  }

  public Optional<Compression> dictionaryCompression() {
    return Compression.named(hint("dict-values-compression").orElse("lz4"));
  }

  private Optional<String> hint(String name) {
    return field.metadata("lance-encoding:" + name).map(String::strip);
  }

  private boolean is(String name, String value) {
    return hint(name).filter(value::equalsIgnoreCase).isPresent();
  }

  private double number(String name, double fallback) {
    return hint(name)
        .filter(text -> text.matches("-?\\d+(\\.\\d+)?"))
        .map(Double::parseDouble)
        .orElse(fallback);
  }
}
