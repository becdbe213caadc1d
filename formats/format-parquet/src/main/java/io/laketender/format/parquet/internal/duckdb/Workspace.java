package io.laketender.format.parquet.internal.duckdb;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.source.FileAccess;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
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

  /** Takes one row of a result. */
  public interface RowConsumer {
    void accept(ResultSet row) throws SQLException;
  }

  /** Adds rows to a table. */
  public interface Loader {
    void load(DuckDBAppender appender) throws SQLException;
  }

  /** DuckDB cannot sort and write a row group of even a narrow table in less. */
  private static final long LEAST_MEMORY = 192 << 20;

  private static final long MEMORY_PER_THREAD = 64 << 20;

  /** Stored, decompressed, decoded, sorted, buffered and encoded. */
  private static final int COPIES_IN_FLIGHT = 6;

  private static final String KEY_NAME = "scratch";

  private final Object subject;
  private final ScratchFiles folder;
  private final long memory;
  private final int threads;
  private final DuckDBConnection connection;

  private int names;

  /** Shows that the task is alive, and throws if it is to stop. */
  private Runnable heartbeat = () -> {};

  /**
   * Starts DuckDB with one thread.
   *
   * @param subject what errors name
   */
  public Workspace(Object subject, Path temporaryFolder, long memoryLimit, boolean encrypted) {
    this(subject, temporaryFolder, memoryLimit, encrypted, 1);
  }

  private Workspace(
      Object subject, Path temporaryFolder, long memoryLimit, boolean encrypted, int threads) {
    this.subject = subject;
    this.threads = threads;
    memory = Math.max(memoryLimit, LEAST_MEMORY);
    folder = new ScratchFiles(temporaryFolder, encrypted);
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "autoinstall_known_extensions",
            "false",
            "autoload_known_extensions",
            "false",
            "threads",
            Integer.toString(threads),
            "memory_limit",
            memory + "B",
            "temp_directory",
            folder.path().resolve("spill").toString(),
            "jdbc_stream_results",
            "true"));
    try {
      connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      folder.close();
      throw failure(e);
    }
    FileKey key = folder.key();
    if (key != null) {
      // What DuckDB calls unsafe is its random generator. It makes no key or nonce of a lake's
      // file.
      execute(
          "SET force_mbedtls_unsafe = true; SET temp_file_encryption = true; PRAGMA add_parquet_key(%s, %s)"
              .formatted(Sql.literal(KEY_NAME), Sql.literal(key.toBase64())));
    }
    execute(
        "SET TimeZone = 'UTC'; SET enable_external_file_cache = false; SET allowed_directories = [%s];"
                .formatted(Sql.literal(folder.path()))
            + " SET enable_external_access = false; SET lock_configuration = true");
  }

  /**
   * A workspace within the task's memory limit, unless DuckDB could not work in that.
   *
   * @param indivisibleBytes the most data that DuckDB has to hold at once, uncompressed
   */
  public static Workspace of(FileAccess access, Object subject, long indivisibleBytes) {
    return of(access, subject, indivisibleBytes, 1);
  }

  /** The same with up to so many threads, as far as the memory has room for each. */
  static Workspace of(FileAccess access, Object subject, long indivisibleBytes, int threads) {
    RewriteContext context = access.context();
    long inFlight = COPIES_IN_FLIGHT * indivisibleBytes;
    long memory = Math.max(context.memoryLimit(), LEAST_MEMORY + inFlight);
    long fitting = Math.max(1, Math.min(threads, memory / (MEMORY_PER_THREAD + inFlight)));
    Workspace workspace =
        new Workspace(
            subject, context.temporaryFolder(), memory, access.keys().encrypts(), (int) fitting);
    workspace.heartbeat = () -> context.advance(0);
    return workspace;
  }

  /** What each of its threads may count on. */
  public long memory() {
    return memory / threads;
  }

  ScratchFiles folder() {
    return folder;
  }

  public String newName() {
    return "scratch" + names++;
  }

  /** Copies a file to where DuckDB can read it, and refuses a damaged one. */
  public Path stage(InputFile source) {
    return folder.stage(source);
  }

  /** The table function that reads these files of the scratch folder. */
  public String read(List<Path> files) {
    return "read_parquet(%s, hive_partitioning = false%s)"
        .formatted(
            Sql.list(files.stream()),
            encryption().map(", encryption_config = "::concat).orElse(""));
  }

  /** The {@code encryption_config} of the scratch folder's files, if they are encrypted. */
  Optional<String> encryption() {
    return Optional.ofNullable(folder.key())
        .map(key -> "{footer_key: " + Sql.literal(KEY_NAME) + "}");
  }

  public void execute(String sql) {
    heartbeat.run();
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public <T> List<T> query(String sql, RowReader<T> reader) {
    List<T> rows = new ArrayList<>();
    forEach(sql, row -> rows.add(reader.read(row)));
    return rows;
  }

  /** Streams a result. Meanwhile no other statement may run, but a table may be loaded. */
  public void forEach(String sql, RowConsumer consumer) {
    heartbeat.run();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.execute();
      try (ResultSet result = statement.getResultSet()) {
        while (result.next()) {
          consumer.accept(result);
        }
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Creates and fills a table, and returns its name. */
  public String load(String columns, Loader loader) {
    String table = newName();
    execute("CREATE TABLE " + table + " (" + columns + ")");
    try (DuckDBConnection own = connection.duplicate();
        DuckDBAppender appender = own.createAppender(table)) {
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
      folder.close();
    }
  }

  public LaketenderException failure(SQLException cause) {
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

  private String suspects(String problem) {
    List<Location> files = folder.originalsIn(problem);
    return switch (files.size()) {
      case 0 -> "";
      case 1 -> " on " + files.get(0);
      default -> " on %s or one of %d others".formatted(files.get(0), files.size() - 1);
    };
  }
}
