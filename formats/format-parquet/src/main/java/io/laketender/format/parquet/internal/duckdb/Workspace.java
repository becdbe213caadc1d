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
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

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
  private static final AtomicLong NAMES = new AtomicLong();

  private final Object subject;
  private final ScratchFiles folder;
  private final long memory;
  private final int threads;
  private final DuckDBConnection connection;

  /** Its tables, if they would outlive it in a DuckDB that is shared. */
  private final @Nullable List<String> tablesToDrop;

  /** Shows that the task is alive, and throws if it is to stop. */
  private Runnable heartbeat = () -> {};

  /**
   * Starts DuckDB with one thread.
   *
   * @param subject what errors name
   */
  public Workspace(Object subject, Path temporaryFolder, long memoryLimit, boolean encrypted) {
    this(subject, temporaryFolder, memoryLimit, encrypted, 1, false);
  }

  private Workspace(
      Object subject,
      Path temporaryFolder,
      long memoryLimit,
      boolean encrypted,
      int threads,
      boolean spills) {
    this.subject = subject;
    this.threads = threads;
    memory = Math.max(memoryLimit, LEAST_MEMORY);
    folder = new ScratchFiles(temporaryFolder, encrypted);
    tablesToDrop = null;
    Properties settings = offline(threads);
    settings.setProperty("memory_limit", memory + "B");
    settings.setProperty("temp_directory", folder.path().resolve("spill").toString());
    settings.setProperty("jdbc_stream_results", "true");
    if (spills) {
      // Blocks then serve again, instead of going back to the system and being faulted in anew.
      // They stay resident, so some of the limit is left for what is not a block.
      settings.setProperty("block_allocator_memory", memory * 3 / 4 + "B");
    }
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
            + " SET enable_external_access = false; SET allowed_configs = ['threads'];"
            + " SET lock_configuration = true");
  }

  private Workspace(Object subject, RewriteContext context) {
    this.subject = subject;
    threads = 1;
    memory = context.memoryLimit();
    tablesToDrop = new ArrayList<>();
    heartbeat = () -> context.advance(0);
    folder = new ScratchFiles(context.temporaryFolder(), false);
    try {
      connection = SharedDuckDb.connect();
    } catch (SQLException e) {
      folder.close();
      throw failure(e);
    }
  }

  /** A workspace in the {@link SharedDuckDb}, for a little plain data and for our own SQL alone. */
  static Workspace shared(Object subject, RewriteContext context) {
    return new Workspace(subject, context);
  }

  /** The settings of a DuckDB that fetches no extension. */
  static Properties offline(int threads) {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", Integer.toString(threads));
    return settings;
  }

  /**
   * A workspace within the task's memory limit, unless DuckDB could not work in that.
   *
   * @param indivisibleBytes the most data that DuckDB has to hold at once, uncompressed
   */
  public static Workspace of(FileAccess access, Object subject, long indivisibleBytes) {
    return of(access, subject, indivisibleBytes, 0, 1, access.context().memoryLimit());
  }

  /** A workspace for rows that are not in files yet, with as many of the task's threads as fit. */
  public static Workspace forFlush(FileAccess access, Object subject) {
    return of(access, subject, 0, 0, access.context().threads(), access.context().memoryLimit());
  }

  /** A workspace within this limit, and with up to so many threads, as far as each has room. */
  static Workspace of(
      FileAccess access,
      Object subject,
      long indivisibleBytes,
      long allBytes,
      int threads,
      long limit) {
    RewriteContext context = access.context();
    long inFlight = COPIES_IN_FLIGHT * indivisibleBytes;
    // Once it spills much, DuckDB takes about a third more than it is given.
    long memory = Math.max(allBytes > limit ? limit / 4 * 3 : limit, LEAST_MEMORY + inFlight);
    long fitting = Math.max(1, Math.min(threads, memory / (MEMORY_PER_THREAD + inFlight)));
    Workspace workspace =
        new Workspace(
            subject,
            context.temporaryFolder(),
            memory,
            access.keys().encrypts(),
            (int) fitting,
            allBytes > memory);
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
    return "scratch" + NAMES.getAndIncrement();
  }

  /** Copies a file to where DuckDB can read it, and refuses a damaged one. */
  public Path stage(InputFile source) {
    return folder.stage(source);
  }

  /** A new file's place, for another program to write to, unless plain text may not lie there. */
  public Optional<Path> placeForPlainFile() {
    return folder.key() == null ? Optional.of(folder.newFile()) : Optional.empty();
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

  /** Runs statements that keep their rows in order only if they have one thread. */
  <T> T onOneThread(Supplier<T> statements) {
    if (threads == 1) {
      return statements.get();
    }
    execute("SET threads = 1");
    T result = statements.get();
    execute("SET threads = " + threads);
    return result;
  }

  /** Creates and fills a table, and returns its name. */
  public String load(String columns, Loader loader) {
    String table = newName();
    execute("CREATE TABLE " + table + " (" + columns + ")");
    if (tablesToDrop != null) {
      tablesToDrop.add(table);
    }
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
    try (connection;
        Statement statement = connection.createStatement()) {
      for (String table : Objects.requireNonNullElse(tablesToDrop, List.<String>of())) {
        statement.execute("DROP TABLE " + table);
      }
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
