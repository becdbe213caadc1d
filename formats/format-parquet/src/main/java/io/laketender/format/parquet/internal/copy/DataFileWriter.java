package io.laketender.format.parquet.internal.copy;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ColumnStatistics;
import io.laketender.format.parquet.internal.model.FileNames;
import io.laketender.format.parquet.internal.model.ScalarType;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.page.Footer;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import io.laketender.format.parquet.internal.page.Summary;
import io.laketender.format.parquet.internal.source.FileAccess;
import io.laketender.format.parquet.internal.source.NewFiles;
import io.laketender.format.parquet.internal.source.RewriteJob;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Opens one file after another, each before the last would exceed the target size. */
final class DataFileWriter implements AutoCloseable {
  private final FileAccess access;
  private final RewriteJob job;
  private final List<SchemaElement> schema;
  private final List<WrittenFile> finished = new ArrayList<>();
  private @Nullable ParquetWriter current;

  DataFileWriter(FileAccess access, RewriteJob job, List<SchemaElement> schema) {
    this.access = access;
    this.job = job;
    this.schema = schema;
  }

  /** The file for a row group of about this size. */
  ParquetWriter fileFor(long bytes) {
    if (current != null && current.size() + bytes > job.fileBytes()) {
      finishCurrent();
    }
    if (current == null) {
      current =
          access.create(FileNames.dataFile(access.context(), job.layout().directory()), schema);
    }
    return current;
  }

  List<WrittenFile> finish() {
    finishCurrent();
    return finished;
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  private void finishCurrent() {
    if (current == null) {
      return;
    }
    List<Summary> summaries = current.summaries();
    Footer footer = current.finish();
    close();
    List<Column> leaves = job.layout().columns().stream().flatMap(Column::leaves).toList();
    List<ColumnStatistics> statistics =
        IntStream.range(0, leaves.size())
            .mapToObj(
                index ->
                    statistics(leaves.get(index), summaries.get(index), footer.columnSize(index)))
            .toList();
    finished.add(NewFiles.describe(footer.location(), footer, job.rowIdStart(), statistics));
  }

  private static ColumnStatistics statistics(Column leaf, Summary summary, long size) {
    ScalarType type = ScalarType.of(leaf);
    boolean isFloat = type == ScalarType.FLOAT32 || type == ScalarType.FLOAT64;
    return new ColumnStatistics(
        leaf.id(),
        size,
        summary.values(),
        summary.nulls(),
        summary.lowerBound().map(bound -> BoundText.of(leaf, bound)).orElse(null),
        summary.upperBound().map(bound -> BoundText.of(leaf, bound)).orElse(null),
        summary.isLowerBoundExact(),
        summary.isUpperBoundExact(),
        isFloat ? summary.containsNan() : null,
        null,
        List.of());
  }
}
