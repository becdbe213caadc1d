package io.laketender.format.parquet.internal.source;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.Footer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Describes a file that was just written, on either path. */
public final class NewFiles {
  private NewFiles() {}

  public static WrittenFile describe(
      Location location,
      Footer footer,
      @Nullable Long rowIdStart,
      List<ColumnStatistics> statistics) {
    return new WrittenFile(
        location,
        footer.rows(),
        footer.fileSize(),
        footer.size(),
        footer.rowGroups(),
        rowIdStart,
        snapshots(footer),
        statistics);
  }

  /** Embedded snapshot ids are the last column, and both paths give each of its chunks bounds. */
  private static WrittenFile.@Nullable Snapshots snapshots(Footer footer) {
    List<SchemaElement> schema = footer.metadata().getSchema();
    if (schema.get(schema.size() - 1).getField_id() != EmbeddedColumn.SNAPSHOT_ID.column().id()) {
      return null;
    }
    LongSummaryStatistics bounds =
        footer.metadata().getRow_groups().stream()
            .map(
                group ->
                    group
                        .getColumns()
                        .get(group.getColumnsSize() - 1)
                        .getMeta_data()
                        .getStatistics())
            .flatMap(chunk -> Stream.of(chunk.getMin_value(), chunk.getMax_value()))
            .mapToLong(bound -> ByteBuffer.wrap(bound).order(LITTLE_ENDIAN).getLong())
            .summaryStatistics();
    return new WrittenFile.Snapshots(bounds.getMin(), bounds.getMax());
  }
}
