package io.laketender.format.parquet.internal.flush;

import static java.util.stream.Collectors.joining;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.duckdb.Digests;
import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.duckdb.StagedOutput;
import io.laketender.format.parquet.internal.duckdb.VariantBytes;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.model.EmbeddedColumn;
import io.laketender.format.parquet.internal.model.Flush;
import io.laketender.format.parquet.internal.model.FlushPreview;
import io.laketender.format.parquet.internal.model.FlushedFile;
import io.laketender.format.parquet.internal.model.HivePath;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.ValueChangeException;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.format.parquet.internal.source.DeleteFiles;
import io.laketender.format.parquet.internal.source.FileAccess;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes inlined rows, ended ones included, to data files of their partitions. */
public final class Flusher {
  private static final List<EmbeddedColumn> EMBEDDED = List.of(EmbeddedColumn.values());
  private static final String ORDER =
      String.join(
          ", ",
          Sql.working(EmbeddedColumn.ROW_ID.column()),
          Sql.working(EmbeddedColumn.SNAPSHOT_ID.column()),
          InlinedTable.ORDINAL);

  /** Rows that take this small a share of the target size need no splitting, which is slow. */
  private static final int SURELY_ONE_FILE = 8;

  private static final class Partition {
    final int number;
    long rows;

    Partition(int number) {
      this.number = number;
    }
  }

  private record Staged(
      List<@Nullable String> partitionValues, StagedOutput output, FlushedRows rows) {}

  private final Workspace workspace;
  private final Layout layout;
  private final boolean partitionFolders;
  private final List<PartitionTransform> transforms;
  private final List<Staged> files = new ArrayList<>();

  /** Writes all files into the workspace and reads them back, before any is published. */
  public Flusher(Workspace workspace, Flush flush) {
    this.workspace = workspace;
    layout = flush.layout();
    partitionFolders = flush.partitionFolders();
    transforms =
        flush.partitionKeys().stream()
            .map(key -> new PartitionTransform(key, flush.layout().columns()))
            .toList();
    try {
      stage(new InlinedTable(workspace, layout.columns(), flush.rows()));
    } catch (LaketenderException e) {
      throw explained(e);
    }
  }

  public List<FlushedFile> publish(FileAccess access) {
    return files.stream().map(file -> publish(access, file)).toList();
  }

  public List<FlushPreview> preview() {
    return files.stream()
        .map(
            file ->
                new FlushPreview(
                    file.partitionValues,
                    file.output.rows(),
                    file.rows.ended().positions().getLongCardinality(),
                    file.output.footer().fileSize(),
                    file.rows.firstSnapshot()))
        .toList();
  }

  private void stage(InlinedTable table) {
    if (table.rows() == 0) {
      return;
    }
    if (transforms.isEmpty()) {
      write(table, List.of(), table.name(), table.rows());
    } else {
      writePartitions(table);
    }
    String written =
        StagedOutput.scan(
            workspace,
            files.stream().map(Staged::output).toList(),
            EmbeddedColumn.after(layout.columns(), EMBEDDED));
    Digests.requireSame(workspace, layout.columns(), EMBEDDED, table.name(), written);
  }

  private void writePartitions(InlinedTable table) {
    String keys = transforms.stream().map(PartitionTransform::sql).collect(joining(", "));
    Map<List<@Nullable String>, Partition> partitions = new LinkedHashMap<>();
    String assignments =
        workspace.load(
            InlinedTable.ORDINAL + " BIGINT, number INTEGER",
            appender ->
                workspace.forEach(
                    "SELECT %s, %s FROM %s".formatted(InlinedTable.ORDINAL, keys, table.name()),
                    row -> {
                      Partition partition =
                          partitions.computeIfAbsent(
                              partitionValues(row), unseen -> new Partition(partitions.size()));
                      partition.rows++;
                      appender.beginRow().append(row.getLong(1)).append(partition.number).endRow();
                    }));
    partitions.forEach(
        (values, partition) ->
            write(
                table,
                values,
                "(FROM %s SEMI JOIN (FROM %s WHERE number = %d) USING (%s))"
                    .formatted(table.name(), assignments, partition.number, InlinedTable.ORDINAL),
                partition.rows));
  }

  private List<@Nullable String> partitionValues(ResultSet row) throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    for (PartitionTransform transform : transforms) {
      values.add(transform.read(row, values.size() + 2));
    }
    return values;
  }

  private void write(
      InlinedTable table, List<@Nullable String> values, String relation, long rows) {
    long bytesPerRow = table.bytesPerRow() + (long) Long.BYTES * EMBEDDED.size();
    long target = layout.options().targetFileBytes();
    long fileBytes =
        table.rows() * bytesPerRow < target / SURELY_ONE_FILE ? Long.MAX_VALUE : target;
    var request =
        new StagedOutput.Request(layout, EMBEDDED, relation, ORDER, rows, bytesPerRow, fileBytes);
    for (StagedOutput output : StagedOutput.write(workspace, request)) {
      files.add(
          new Staged(
              values, output, new FlushedRows(workspace, output, table, layout.directory())));
    }
  }

  private static LaketenderException explained(LaketenderException failure) {
    String message = String.valueOf(failure.getMessage());
    String remedy = "; update or delete those rows, or leave them inlined";
    if (message.contains("negative intervals")) {
      return new ValueChangeException("Parquet cannot hold a negative interval" + remedy);
    }
    if (message.contains("is not a root column")) {
      return new ValueChangeException(
          "DuckDB cannot write a variant within another column to Parquet; leave those rows"
              + " inlined");
    }
    return message.contains(VariantBytes.UNFIT)
        ? new ValueChangeException("a variant has a value that Parquet cannot hold" + remedy)
        : failure;
  }

  private FlushedFile publish(FileAccess access, Staged staged) {
    FlushedRows rows = staged.rows;
    Location directory = partitionFolders ? directory(staged.partitionValues) : layout.directory();
    WrittenFile file = staged.output.publish(workspace, access, directory, rows.lowestRowId());
    return new FlushedFile(
        file,
        staged.partitionValues,
        rows.firstSnapshot(),
        rows.lastSnapshot(),
        rows.ended().isEmpty()
            ? null
            : DeleteFiles.write(access, directory, file.location(), rows.ended()),
        rows.live());
  }

  private Location directory(List<@Nullable String> values) {
    Location directory = layout.directory();
    List<String> keys = new ArrayList<>();
    for (int level = 0; level < values.size(); level++) {
      keys.add(transforms.get(level).folderKey(keys));
      directory = directory.resolve(HivePath.folder(keys.get(level), values.get(level)));
    }
    return directory;
  }
}
