package io.laketender.format.lance.internal.column;

import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.List;

/**
 * Splits the values of a packed struct into its members, and joins them again.
 *
 * @see <a href="https://lance.org/format/file/encoding/#struct-packing">Struct packing</a>
 */
public final class PackedRows {
  private PackedRows() {}

  /** A value with no bytes at all, as a null may have, gives blank members. */
  public static List<Values> split(Values rows, List<ValueShape> shapes) {
    List<Values> members = shapes.stream().map(Values::new).toList();
    for (int i = 0; i < rows.count(); i++) {
      Slice row = rows.slice(i, i + 1);
      for (Values member : members) {
        ValueShape shape = member.shape();
        if (rows.length(i) == 0) {
          member.addBlanks(1);
        } else {
          member.add(row.take(shape.isVariable() ? row.read(shape.lengthBytes()) : shape.width()));
        }
      }
    }
    return members;
  }

  public static void join(List<Values> members, Values out) {
    Sink row = new Sink();
    for (int i = 0; i < members.get(0).count(); i++) {
      row.resize(0);
      for (Values member : members) {
        row.writeInteger(member.shape().lengthBytes(), member.length(i));
        row.write(member.slice(i, i + 1));
      }
      out.add(row.slice());
    }
  }
}
