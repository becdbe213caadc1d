package io.laketender.format.parquet.internal.copy;

import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.page.Chunk;
import io.laketender.format.parquet.internal.page.Leaf;
import io.laketender.format.parquet.internal.page.Page;
import io.laketender.format.parquet.internal.source.SourceGroup;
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

  /** Which of a range's chunks has the values; empty if the catalog has them instead. */
  OptionalInt chunkIn(RowRange range) {
    return embedded == null ? OptionalInt.of(index) : range.source().shape().leafOf(embedded);
  }

  Optional<Chunk> chunk(RowRange range) {
    OptionalInt chunk = chunkIn(range);
    return chunk.isEmpty()
        ? Optional.empty()
        : Optional.of(range.group().chunks().get(chunk.getAsInt()));
  }

  /** The ids that the catalog gives to the rows of a range's whole row group. */
  Page implied(RowRange range) {
    SourceGroup group = range.group();
    if (embedded == EmbeddedColumn.SNAPSHOT_ID) {
      return Page.repeating(range.source().file().beginSnapshot(), group.rows());
    }
    return Page.counting(range.source().rowIdStart() + group.firstRow(), group.rows());
  }
}
