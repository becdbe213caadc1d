package io.laketender.format.parquet.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.concurrent.ThreadPool;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.DataFile;
import io.laketender.format.parquet.internal.model.Layout;
import io.laketender.format.parquet.internal.model.NameMapping;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.SortOrder;
import io.laketender.format.parquet.internal.model.WriteOptions;
import io.laketender.format.parquet.internal.model.WrittenFile;
import io.laketender.storage.local.LocalStore;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** A folder of files that DuckDB writes and judges, and the context to rewrite them in. */
final class Bench implements RewriteContext, AutoCloseable {
  private static final Workers THREADS = new ThreadPool("test", 32);

  final Path folder;
  final ParquetFiles files = new ParquetFiles(this);
  final AtomicLong advanced = new AtomicLong();
  ObjectStore store = new LocalStore(false);
  long memoryLimit = 128 << 20;
  Runnable onAdvance = () -> {};

  private final Connection duckDb;
  private int inputs;
  private long nextRowId;

  Bench(Path folder) {
    this.folder = folder;
    try {
      duckDb = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    query("SET TimeZone = 'UTC'; SET threads = 1");
  }

  /** The next append: its row ids follow the last one's, and it has the next snapshot, from 1. */
  DataFile append(String select) {
    return append(select, "FIELD_IDS 'auto'");
  }

  DataFile append(String select, String options) {
    return appendAt("input" + inputs + ".parquet", select, options);
  }

  DataFile appendAt(String name, String select, String options) {
    Path path = folder.resolve(name);
    path.getParent().toFile().mkdirs();
    query("COPY (%s) TO '%s' (FORMAT parquet, %s)".formatted(select, path, options));
    long rows = Long.parseLong(value("SELECT num_rows FROM parquet_file_metadata('" + path + "')"));
    nextRowId += rows;
    return new DataFile(
        Location.of(path),
        path.toFile().length(),
        rows,
        nextRowId - rows,
        ++inputs,
        null,
        null,
        List.of());
  }

  Layout layout(List<Column> columns) {
    return layout(columns, WriteOptions.defaults());
  }

  Layout layout(List<Column> columns, WriteOptions options, SortKey... keys) {
    return new Layout(
        columns,
        new SortOrder(List.of(keys), columns, List.of()),
        options,
        Location.of(folder.resolve("output")));
  }

  /** Rewrites, checks and compares fingerprints, as the executor does. */
  List<WrittenFile> rewrite(Rewrite.Kind kind, Layout layout, List<DataFile> sources) {
    Rewrite rewrite = new Rewrite(kind, layout, sources);
    List<WrittenFile> written = files.rewrite(rewrite);
    written.forEach(files::check);
    assertThat(files.fingerprintOutputs(rewrite, written))
        .isEqualTo(files.fingerprintInputs(rewrite));
    assertThat(temporaryFolder()).isEmptyDirectory();
    return written;
  }

  WrittenFile merge(Layout layout, DataFile... sources) {
    List<WrittenFile> written = rewrite(Rewrite.Kind.MERGE, layout, List.of(sources));
    assertThat(written).hasSize(1);
    return written.get(0);
  }

  static DataFile without(DataFile file, LongStream positions) {
    return new DataFile(
        file.location(),
        file.sizeBytes(),
        file.rowCount(),
        file.rowIdStart(),
        file.beginSnapshot(),
        file.mapping(),
        file.deleteFile(),
        positions.boxed().toList());
  }

  static DataFile mapped(DataFile file, NameMapping... mapping) {
    return new DataFile(
        file.location(),
        file.sizeBytes(),
        file.rowCount(),
        file.rowIdStart(),
        file.beginSnapshot(),
        List.of(mapping),
        null,
        List.of());
  }

  static DataFile asInput(WrittenFile file, long beginSnapshot) {
    return new DataFile(
        file.location(),
        file.sizeBytes(),
        file.rowCount(),
        file.rowIdStart(),
        beginSnapshot,
        null,
        null,
        List.of());
  }

  static String scan(WrittenFile file) {
    return "read_parquet('" + file.location() + "', hive_partitioning = false)";
  }

  /** All rows in file order, embedded columns included. */
  List<String> rows(WrittenFile file) {
    return query("SELECT COLUMNS(*)::VARCHAR FROM " + scan(file));
  }

  List<String> rowGroupRows(WrittenFile file) {
    return query(
        "SELECT row_group_num_rows FROM parquet_metadata('%s') WHERE column_id = 0"
            .formatted(file.location()));
  }

  boolean usedFastPath(WrittenFile file) {
    return value("SELECT created_by FROM parquet_file_metadata('" + file.location() + "')")
        .startsWith("Laketender");
  }

  String value(String sql) {
    return query(sql).get(0);
  }

  /** Each row's values, joined by a bar. */
  List<String> query(String sql) {
    try (Statement statement = duckDb.createStatement()) {
      List<String> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage() + " in " + sql, e);
    }
  }

  @Override
  public ObjectStore store() {
    return store;
  }

  @Override
  public Workers workers() {
    return THREADS;
  }

  @Override
  public Workers io() {
    return THREADS;
  }

  @Override
  public long memoryLimit() {
    return memoryLimit;
  }

  @Override
  public Path temporaryFolder() {
    return folder.resolve("scratch");
  }

  @Override
  public void advance(long rows) {
    advanced.addAndGet(rows);
    onAdvance.run();
  }

  @Override
  public void close() {
    try {
      duckDb.close();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
