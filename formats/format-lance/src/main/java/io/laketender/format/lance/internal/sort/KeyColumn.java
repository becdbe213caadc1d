package io.laketender.format.lance.internal.sort;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column of an order. It spells values as bytes that compare as the order asks. */
public final class KeyColumn {
  private static final int NULL_FIRST = 0;
  private static final int VALUE = 1;
  private static final int NULL_LAST = 2;
  private static final int SIGN = 0x80;

  private enum Form {
    SIGNED,
    UNSIGNED,
    FLOAT,
    FIXED_BYTES,
    BYTES
  }

  private final Leaf leaf;
  private final RowOrder.Key key;
  private final Form form;

  private KeyColumn(Leaf leaf, RowOrder.Key key, Form form) {
    this.leaf = leaf;
    this.key = key;
    this.form = form;
  }

  /** Throws an {@link InvalidOptionException} that names a key which is unknown or has no order. */
  public static List<KeyColumn> of(String table, TableSchema schema, RowOrder order) {
    return order.keys().stream().map(key -> of(table, schema, key)).toList();
  }

  private static KeyColumn of(String table, TableSchema schema, RowOrder.Key key) {
    for (Leaf leaf : schema.leaves()) {
      if (leaf.toString().equals(key.column())) {
        return new KeyColumn(
            leaf,
            key,
            formOf(leaf)
                .orElseThrow(
                    () ->
                        RowOrder.unsortable(
                            table,
                            key,
                            leaf.field(leaf.hasLists() ? 0 : leaf.layers() - 1).logicalType())));
      }
      if (leaf.toString().startsWith(key.column() + ".")) {
        throw RowOrder.unsortable(table, key, leaf.field(0).logicalType());
      }
    }
    throw RowOrder.unknown(
        table, key, schema.roots().stream().map(root -> root.record().getName()).toList());
  }

  private static Optional<Form> formOf(Leaf leaf) {
    if (leaf.hasLists() || leaf.fanOut() > 1 || leaf.field().isBlob()) {
      return Optional.empty();
    }
    return switch (leaf.field().logicalType().replaceFirst("^dict:", "").split(":", -1)[0]) {
      case "int8",
          "int16",
          "int32",
          "int64",
          "decimal",
          "date32",
          "date64",
          "time32",
          "time64",
          "timestamp",
          "duration" ->
          Optional.of(Form.SIGNED);
      case "bool", "uint8", "uint16", "uint32", "uint64" -> Optional.of(Form.UNSIGNED);
      case "halffloat", "float", "double" -> Optional.of(Form.FLOAT);
      case "fixed_size_binary" -> Optional.of(Form.FIXED_BYTES);
      case "string", "large_string", "binary", "large_binary" -> Optional.of(Form.BYTES);
      default -> Optional.empty();
    };
  }

  public Leaf leaf() {
    return leaf;
  }

  public RowOrder.Key key() {
    return key;
  }

  /** Appends a row's value. No spelling is the start of another, so the next key may follow. */
  void spell(Rows rows, int row, Sink out) {
    if (rows.definition().get(row) != 0) {
      out.writeInteger(1, key.nullsFirst() ? NULL_FIRST : NULL_LAST);
      return;
    }
    out.writeInteger(1, VALUE);
    int start = out.size();
    Values values = rows.values();
    byte[] stored = values.data().array();
    switch (form) {
      case SIGNED, UNSIGNED, FLOAT -> spellNumber(stored, values.start(row), values.width(), out);
      case FIXED_BYTES -> out.write(stored, values.start(row), values.width());
      case BYTES -> spellBytes(stored, values.start(row), values.start(row + 1), out);
    }
    if (key.descending()) {
      invert(out, start);
    }
  }

  /** Floats get IEEE 754's total order, as in Arrow. */
  private void spellNumber(byte[] stored, int from, int width, Sink out) {
    int start = out.extend(width);
    byte[] spelt = out.array();
    for (int index = 0; index < width; index++) {
      spelt[start + index] = stored[from + width - 1 - index];
    }
    if (form == Form.FLOAT && spelt[start] < 0) {
      invert(out, start);
    } else if (form != Form.UNSIGNED) {
      spelt[start] = (byte) (spelt[start] ^ SIGN);
    }
  }

  /** Two zeros end the value, and a zero within it is followed by 255. */
  private static void spellBytes(byte[] stored, int from, int to, Sink out) {
    int copied = from;
    for (int index = from; index < to; index++) {
      if (stored[index] == 0) {
        out.write(stored, copied, index + 1 - copied);
        out.writeInteger(1, 0xFF);
        copied = index + 1;
      }
    }
    out.write(stored, copied, to - copied);
    out.writeInteger(2, 0);
  }

  private static void invert(Sink out, int from) {
    for (int index = from; index < out.size(); index++) {
      out.array()[index] = (byte) ~out.array()[index];
    }
  }

  /**
   * The lowest and the highest of a fragment's values, deleted ones included; empty if it has none.
   */
  public Optional<KeyRange.Bounds<byte[]>> bounds(
      StoredFragment fragment, ObjectStore store, boolean withNulls, boolean isSorted) {
    byte[] first = null;
    byte[] last = null;
    Rows batch = new Rows(leaf);
    Sink spelt = new Sink();
    for (RowSource source : read(fragment, store, isSorted && withNulls)) {
      for (; source.next(batch); batch.clear()) {
        for (int row = 0; row < batch.count(); row++) {
          if (withNulls || batch.definition().get(row) == 0) {
            spelt.resize(0);
            spell(batch, row, spelt);
            first = further(first, spelt, -1);
            last = further(last, spelt, 1);
          }
        }
      }
    }
    return first == null || last == null
        ? Optional.empty()
        : Optional.of(new KeyRange.Bounds<>(first, last));
  }

  /** The one of the two that lies further in the direction of {@code sign}. */
  private static byte[] further(byte @Nullable [] bound, Sink spelt, int sign) {
    return bound == null || sign * compare(spelt, bound) > 0
        ? Arrays.copyOf(spelt.array(), spelt.size())
        : bound;
  }

  private List<RowSource> read(StoredFragment fragment, ObjectStore store, boolean endsOnly) {
    OpenFragment open = new OpenFragment(fragment, List.of(leaf), store);
    List<StoredPage> pages =
        open.stored(leaf).map(stored -> stored.values().pages()).orElse(List.of());
    return endsOnly && pages.size() > 2
        ? List.of(pages.get(0).read(leaf, false), pages.get(pages.size() - 1).read(leaf, false))
        : List.of(open.read(leaf));
  }

  static int compare(Sink spelt, byte[] other) {
    return Arrays.compareUnsigned(spelt.array(), 0, spelt.size(), other, 0, other.length);
  }
}
