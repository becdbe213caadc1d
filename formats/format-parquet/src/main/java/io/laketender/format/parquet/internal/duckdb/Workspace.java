package io.laketender.format.parquet.internal.duckdb;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * An embedded DuckDB and the scratch folder that is all it can reach. Sort keys are SQL from the
 * catalog, so it gets no other file, no network and no extension.
 */
public final class Workspace implements AutoCloseable {
  /** Reads one row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Adds rows to a table. */
  public interface Loader {
    void load(DuckDBAppender appender) throws SQLException;
  }

  /** DuckDB cannot sort and write a row group of even a narrow table in less. */
  private static final long LEAST_MEMORY = 192 << 20;

  /** Stored, decompressed, decoded, sorted, buffered and encoded. */
  private static final int COPIES_IN_FLIGHT = 6;

  private static final int TRANSFER_BYTES = 4 << 20;

  private final Object subject;
  private final Path folder;
  private final long memory;
  private final DuckDBConnection connection;
  private final Map<Location, Path> staged = new ConcurrentSkipListMap<>();
  private int names;

  /**
   * Starts DuckDB with one thread, since tasks already run side by side.
   *
   * @param subject what errors name
   */
  public Workspace(Object subject, Path temporaryFolder, long memoryLimit) {
    this.subject = subject;
    memory = Math.max(memoryLimit, LEAST_MEMORY);
    try {
      folder =
          Files.createTempDirectory(Files.createDirectories(temporaryFolder), "laketender-")
              .toAbsolutePath();
    } catch (IOException e) {
      throw scratchFailure(temporaryFolder, e);
    }
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "autoinstall_known_extensions",
            "false",
            "autoload_known_extensions",
            "false",
            "threads",
            "1",
            "memory_limit",
            memory + "B",
            "temp_directory",
            folder.resolve("spill").toString(),
            "jdbc_stream_results",
            "true"));
    try {
      connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      removeFolder();
      throw failure(e);
    }
    execute(
        "SET TimeZone = 'UTC'; SET enable_external_file_cache = false; SET allowed_directories = [%s];"
                .formatted(Sql.literal(folder))
            + " SET enable_external_access = false; SET lock_configuration = true");
  }

  /**
   * A workspace within the task's memory limit, unless DuckDB could not work in that.
   *
   * @param indivisibleBytes the most data that DuckDB has to hold at once, uncompressed
   */
  public static Workspace of(RewriteContext context, Object subject, long indivisibleBytes) {
    return new Workspace(
        subject,
        context.temporaryFolder(),
        Math.max(context.memoryLimit(), LEAST_MEMORY + COPIES_IN_FLIGHT * indivisibleBytes));
  }

  public long memory() {
    return memory;
  }

  Path newPath() {
    return folder.resolve(newName() + ".parquet");
  }

  public synchronized String newName() {
    return "scratch" + names++;
  }

  /** Copies an object into the folder, unless it is there already. */
  public Path stage(ObjectStore store, Location source, long size) {
    Path earlier = staged.get(source);
    if (earlier != null) {
      return earlier;
    }
    Path path = newPath();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size, TRANSFER_BYTES));
    try (OutputStream file = Files.newOutputStream(path)) {
      for (long done = 0; done < size; done += buffer.limit()) {
        store.read(
            source, done, buffer.clear().limit((int) Math.min(buffer.capacity(), size - done)));
        file.write(buffer.array(), 0, buffer.limit());
      }
    } catch (IOException e) {
      throw scratchFailure(folder, e);
    }
    staged.put(source, path);
    return path;
  }

  public void publish(Path path, ObjectStore store, Location target) {
    byte[] buffer = new byte[TRANSFER_BYTES];
    try (InputStream file = Files.newInputStream(path);
        ObjectWriter writer = store.create(target)) {
      for (int length = file.read(buffer); length > 0; length = file.read(buffer)) {
        writer.write(ByteBuffer.wrap(buffer, 0, length));
      }
      writer.finish();
    } catch (IOException e) {
      throw scratchFailure(folder, e);
    }
  }

  public void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public <T> List<T> query(String sql, RowReader<T> reader) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
      List<T> rows = new ArrayList<>();
      try (ResultSet result = statement.getResultSet()) {
        while (result.next()) {
          rows.add(reader.read(result));
        }
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Creates and fills a table, and returns its name. */
  public String load(String columns, Loader loader) {
    String table = newName();
    execute("CREATE TABLE " + table + " (" + columns + ")");
    try (DuckDBAppender appender = connection.createAppender(table)) {
      loader.load(appender);
      appender.flush();
    } catch (SQLException e) {
      throw failure(e);
    }
    return table;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      removeFolder();
    }
  }

  private void removeFolder() {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw scratchFailure(folder, e);
    }
  }

  private LaketenderException failure(SQLException cause) {
    String problem =
        String.valueOf(cause.getMessage())
            .lines()
            .filter(line -> !line.contains("pending query result"))
            .findFirst()
            .orElse("");
    String remedy =
        problem.contains("Out of Memory")
            ? "raise --memory-limit"
            : "run verify --full, and check the table's sort order and defaults";
    return new LaketenderException(
        "%s: DuckDB failed%s (%s); %s"
            .formatted(subject, suspects(problem), problem.replaceFirst("^Error: ", ""), remedy),
        cause);
  }

  /** The object whose copy DuckDB complains of, or else all that it was given. */
  private String suspects(String problem) {
    List<Location> named =
        staged.entrySet().stream()
            .filter(copy -> problem.contains(copy.getValue().toString()))
            .map(Map.Entry::getKey)
            .toList();
    List<Location> files = named.isEmpty() ? List.copyOf(staged.keySet()) : named;
    return switch (files.size()) {
      case 0 -> "";
      case 1 -> " on " + files.get(0);
      default -> " on %s or one of %d others".formatted(files.get(0), files.size() - 1);
    };
  }

  private static LaketenderException scratchFailure(Path folder, IOException cause) {
    return new LaketenderException(
        "%s cannot hold scratch files (%s); choose another --temp-dir".formatted(folder, cause),
        cause);
  }
}
