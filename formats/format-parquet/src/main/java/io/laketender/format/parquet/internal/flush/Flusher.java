package io.laketender.format.parquet.internal.flush;

import static java.util.stream.Collectors.joining;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.duckdb.Digests;
import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.duckdb.StagedOutput;
import io.laketender.format.parquet.internal.duckdb.Workspace;
import io.laketender.format.parquet.internal.model.Deletion;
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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes inlined rows, ended ones included, to one data file for each partition. */
public final class Flusher {
  private static final List<EmbeddedColumn> EMBEDDED = List.of(EmbeddedColumn.values());
  private static final String ROW_ID = Sql.working(EmbeddedColumn.ROW_ID.column());
  private static final String BEGIN = Sql.working(EmbeddedColumn.SNAPSHOT_ID.column());
  private static final String ORDER = String.join(", ", ROW_ID, BEGIN, InlinedTable.ORDINAL);

  private record Partition(
      List<@Nullable String> values, StagedOutput output, List<Version> versions) {}

  private record Version(long rowId, long begin, @Nullable Long end) {}

  private final Workspace workspace;
  private final Layout layout;
  private final boolean partitionFolders;
  private final List<PartitionTransform> transforms;
  private final List<Partition> partitions = new ArrayList<>();

  /** Writes all files into the workspace and reads them back, before any is published. */
  public Flusher(Workspace workspace, Flush flush) {
    this.workspace = workspace;
    layout = flush.layout();
    partitionFolders = flush.partitionFolders();
    transforms =
        flush.partitionKeys().stream()
            .map(key -> new PartitionTransform(key, flush.layout().columns()))
            .toList();
    InlinedTable table = new InlinedTable(workspace, layout.columns(), flush.rows());
    split(table)
        .forEach(
            (values, relation) -> {
              StagedOutput output = write(relation, table.bytesPerRow());
              partitions.add(new Partition(values, output, versions(output, table)));
            });
    if (!partitions.isEmpty()) {
      String written =
          StagedOutput.scan(
              workspace,
              partitions.stream().map(Partition::output).toList(),
              EmbeddedColumn.after(layout.columns(), EMBEDDED));
      Digests.requireSame(workspace, layout.columns(), EMBEDDED, table.name(), written);
    }
  }

  public List<FlushedFile> publish(FileAccess access) {
    return partitions.stream().map(partition -> publish(access, partition)).toList();
  }

  public List<FlushPreview> preview() {
    return partitions.stream()
        .map(
            partition ->
                new FlushPreview(
                    partition.values,
                    partition.output.rows(),
                    partition.versions.stream().filter(version -> version.end != null).count(),
                    partition.output.size(),
                    partition.versions.stream().mapToLong(Version::begin).min().orElseThrow()))
        .toList();
  }

  /** Each partition's values, and a relation of its rows. */
  private Map<List<@Nullable String>, String> split(InlinedTable table) {
    String select =
        Stream.concat(
                Stream.of(InlinedTable.ORDINAL), transforms.stream().map(PartitionTransform::sql))
            .collect(joining(", "));
    Map<List<@Nullable String>, Integer> numbers = new LinkedHashMap<>();
    List<Integer> numberByOrdinal =
        workspace.query(
            "SELECT %s FROM %s ORDER BY 1".formatted(select, table.name()),
            row -> {
              List<@Nullable String> values = new ArrayList<>();
              for (PartitionTransform transform : transforms) {
                values.add(transform.read(row, values.size() + 2));
              }
              return numbers.computeIfAbsent(values, unseen -> numbers.size());
            });
    String assignments =
        workspace.load(
            InlinedTable.ORDINAL + " BIGINT, number INTEGER",
            appender -> {
              long ordinal = 0;
              for (int number : numberByOrdinal) {
                appender.beginRow().append(ordinal++).append(number).endRow();
              }
            });
    Map<List<@Nullable String>, String> relations = new LinkedHashMap<>();
    numbers.forEach(
        (values, number) ->
            relations.put(
                values,
                "(FROM %s SEMI JOIN (FROM %s WHERE number = %d) USING (%s))"
                    .formatted(table.name(), assignments, number, InlinedTable.ORDINAL)));
    return relations;
  }

  private StagedOutput write(String relation, long bytesPerRow) {
    try {
      return StagedOutput.write(
              workspace,
              new StagedOutput.Request(
                  layout, EMBEDDED, relation, ORDER, bytesPerRow, Long.MAX_VALUE))
          .get(0);
    } catch (LaketenderException e) {
      if (String.valueOf(e.getMessage()).contains("negative intervals")) {
        throw new ValueChangeException(
            "Parquet cannot hold a negative interval; update or delete those rows, or leave them"
                + " inlined");
      }
      throw e;
    }
  }

  /** The file's rows in its own order, which is what the positions of a delete file refer to. */
  private List<Version> versions(StagedOutput output, InlinedTable table) {
    String stored =
        Stream.of(EmbeddedColumn.values())
            .map(EmbeddedColumn::column)
            .map(column -> Sql.identifier(column.name()) + " AS " + Sql.working(column))
            .collect(joining(", "));
    String ids = ROW_ID + ", " + BEGIN;
    String numbered =
        "SELECT %s, row_number() OVER () AS position FROM %s"
            .formatted(stored, workspace.read(List.of(output.path())));
    List<Version> versions =
        workspace.query(
            "SELECT %s, %s FROM (%s) JOIN %s USING (%1$s) ORDER BY position"
                .formatted(ids, InlinedTable.END, numbered, table.name()),
            row ->
                new Version(
                    row.getLong(1),
                    row.getLong(2),
                    row.getObject(3) instanceof Long end ? end : null));
    if (versions.size() != output.rows()) {
      throw new UnsupportedTableException(
          layout.directory()
              + ": an inlined row has two versions from one snapshot; use the DuckLake extension to"
              + " flush it");
    }
    return versions;
  }

  private FlushedFile publish(FileAccess access, Partition partition) {
    List<Version> versions = partition.versions;
    Location directory = partitionFolders ? directory(partition.values) : layout.directory();
    WrittenFile file =
        partition.output.publish(
            workspace,
            access,
            directory,
            versions.stream().mapToLong(Version::rowId).min().orElseThrow());
    List<Deletion> ended =
        IntStream.range(0, versions.size())
            .mapToObj(position -> new Deletion(position, versions.get(position).end))
            .filter(deletion -> deletion.snapshot() != null)
            .toList();
    var snapshots = versions.stream().mapToLong(Version::begin).summaryStatistics();
    return new FlushedFile(
        file,
        partition.values,
        snapshots.getMin(),
        snapshots.getMax(),
        ended.isEmpty()
            ? null
            : DeleteFiles.write(access, directory, file.location().toString(), ended));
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
