package io.laketender.format.parquet.internal.source;

import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.Rewrite;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rewrite with its inputs opened, and what follows from them for the output.
 *
 * @param rowIdStart null if the output embeds row ids
 */
public record RewriteJob(
    Rewrite.Kind kind, Layout layout, List<Source> sources, @Nullable Long rowIdStart) {
  public static RewriteJob open(FileAccess access, Rewrite rewrite) {
    List<Source> sources = Source.open(access, rewrite.inputs());
    boolean implied =
        rewrite.kind() == Rewrite.Kind.MERGE
            && rewrite.layout().sortOrder().keys().isEmpty()
            && areConsecutive(sources);
    return new RewriteJob(
        rewrite.kind(), rewrite.layout(), sources, implied ? sources.get(0).rowIdStart() : null);
  }

  public long liveRows() {
    return sources.stream().mapToLong(Source::liveRows).sum();
  }

  public List<EmbeddedColumn> embedded() {
    if (kind == Rewrite.Kind.DROP_DELETED) {
      return List.of(EmbeddedColumn.ROW_ID);
    }
    return rowIdStart == null
        ? List.of(EmbeddedColumn.values())
        : List.of(EmbeddedColumn.SNAPSHOT_ID);
  }

  /** The size at which to start another file. */
  public long fileBytes() {
    return kind == Rewrite.Kind.MERGE ? Long.MAX_VALUE : layout.options().targetFileBytes();
  }

  /** A file that embeds row ids may hold any, whatever its start in the catalog suggests. */
  private static boolean areConsecutive(List<Source> sources) {
    if (sources.isEmpty()
        || sources.stream()
            .anyMatch(
                source ->
                    source.shape().embeds(EmbeddedColumn.ROW_ID) || !source.deleted().isEmpty())) {
      return false;
    }
    return IntStream.range(1, sources.size())
        .allMatch(
            index -> {
              Source previous = sources.get(index - 1);
              return sources.get(index).rowIdStart()
                  == previous.rowIdStart() + previous.file().rowCount();
            });
  }
}
