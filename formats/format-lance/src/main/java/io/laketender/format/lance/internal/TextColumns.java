package io.laketender.format.lance.internal;

import static java.util.stream.Collectors.toMap;

import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a few string columns of a small table, such as a catalog that is itself kept in Lance. */
public final class TextColumns {
  private TextColumns() {}

  /** The live rows of a fragment, each with the values of the named columns that are not null. */
  public static List<Map<String, String>> read(
      SchemaRecord schema, StoredFragment fragment, Set<String> names, ObjectStore store) {
    List<Leaf> leaves =
        TableSchema.of(schema).leaves().stream()
            .filter(leaf -> leaf.layers() == 1 && leaf.shape().kind() == ValueShape.Kind.TEXT)
            .filter(leaf -> names.contains(leaf.field().record().getName()))
            .toList();
    OpenFragment open = new OpenFragment(fragment, leaves, store);
    List<Rows> columns =
        leaves.stream()
            .map(leaf -> new RowCursor(leaf, open.read(leaf)).take(fragment.rows()))
            .toList();
    return IntStream.range(0, Math.toIntExact(fragment.rows()))
        .filter(offset -> !fragment.deleted().contains(offset))
        .mapToObj(offset -> row(columns, offset))
        .toList();
  }

  private static Map<String, String> row(List<Rows> columns, int offset) {
    return columns.stream()
        .filter(column -> column.definition().get(offset) == 0)
        .collect(
            toMap(
                column -> column.leaf().field().record().getName(),
                column -> text(column.values().slice(offset, offset + 1))));
  }

  private static String text(Slice bytes) {
    return new String(bytes.array(), bytes.position(), bytes.remaining(), StandardCharsets.UTF_8);
  }
}
