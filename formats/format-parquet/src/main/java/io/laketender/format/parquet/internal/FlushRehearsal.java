package io.laketender.format.parquet.internal;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.flush.Flusher;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.InlinedRows;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.model.WriteOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Tries a flush in a scratch folder, without any store.
 *
 * @param encrypted whether the rows may not reach the folder as plain text
 */
public record FlushRehearsal(Path temporaryFolder, boolean encrypted) {
  /** Whether a column has a type of which Parquet cannot hold every value. */
  public static boolean mayChange(Column column) {
    return column
        .leaves()
        .map(ScalarType::of)
        .anyMatch(type -> type.isLossy() || type == ScalarType.VARIANT);
  }

  /**
   * The files that a flush would write.
   *
   * @throws ValueChangeException if a value would change
   */
  public List<FlushPreview> preview(Flush flush) {
    try (Workspace workspace =
        new Workspace(flush.layout().directory(), temporaryFolder, 0, encrypted)) {
      return new Flusher(workspace, flush).preview();
    }
  }

  /** Why a flush of these rows would throw a {@link ValueChangeException}, if it would. */
  public Optional<String> obstacle(Location directory, List<Column> columns, InlinedRows rows) {
    Layout layout = new Layout(columns, SortOrder.none(), WriteOptions.defaults(), directory);
    try {
      preview(new Flush(layout, List.of(), false, rows));
      return Optional.empty();
    } catch (ValueChangeException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }
}
