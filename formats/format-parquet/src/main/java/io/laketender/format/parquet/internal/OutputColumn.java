package io.laketender.format.parquet.internal;

import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.Page;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A leaf column of the output, and where each input has its values.
 *
 * @param index among the output's leaves; the table's own leaves have the same one in every input
 * @param embedded null for the table's own leaves
 */
record OutputColumn(Leaf leaf, int index, @Nullable EmbeddedColumn embedded) {
  static List<OutputColumn> of(List<SchemaElement> schema, List<EmbeddedColumn> embedded) {
    List<Leaf> leaves = Leaf.of(schema);
    int own = leaves.size() - embedded.size();
    return IntStream.range(0, leaves.size())
        .mapToObj(
            index ->
                new OutputColumn(
                    leaves.get(index), index, index < own ? null : embedded.get(index - own)))
        .toList();
  }

  /** Which of a piece's chunks has the values; empty if the catalog has them instead. */
  OptionalInt chunkIn(Piece piece) {
    if (embedded == null) {
      return OptionalInt.of(index);
    }
    StoredField root = piece.source().shape().root();
    OptionalInt field = root.indexOf(embedded.column().id());
    return field.isEmpty()
        ? field
        : OptionalInt.of(piece.group().chunks().size() - root.children().size() + field.getAsInt());
  }

  Optional<Chunk> chunk(Piece piece) {
    OptionalInt chunk = chunkIn(piece);
    return chunk.isEmpty()
        ? Optional.empty()
        : Optional.of(piece.group().chunks().get(chunk.getAsInt()));
  }

  /** The ids that the catalog gives to the rows of a piece's whole row group. */
  Page implied(Piece piece) {
    SourceGroup group = piece.group();
    if (embedded == EmbeddedColumn.SNAPSHOT_ID) {
      return Page.repeating(piece.source().file().beginSnapshot(), group.rows());
    }
    return Page.counting(piece.source().rowIdStart() + group.firstRow(), group.rows());
  }
}
