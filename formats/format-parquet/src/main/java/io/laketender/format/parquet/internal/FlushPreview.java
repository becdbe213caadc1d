package io.laketender.format.parquet.internal;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file that a flush would write.
 *
 * @param endedRows those that a delete file beside it would list
 */
public record FlushPreview(
    List<@Nullable String> partitionValues,
    long rows,
    long endedRows,
    long sizeBytes,
    long firstSnapshot) {
  /** Rehearses a flush in a scratch folder, without any store. */
  public static List<FlushPreview> of(Flush flush) {
    Path temporaryFolder = Path.of(System.getProperty("java.io.tmpdir"));
    try (Workspace workspace = new Workspace(flush.layout().directory(), temporaryFolder, 0)) {
      return new Flusher(workspace, flush).preview();
    }
  }
}
