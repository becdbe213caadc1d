package io.laketender.table.ducklake.internal.jdbc;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A catalog in a DuckDB file, which is locked only while planning or for one transaction. */
record DuckDbFile(Path path) implements Connector {

  private static final Map<Path, Use> USES = new ConcurrentHashMap<>();

  /** One process cannot have a file open for reading and for writing at once, so it takes turns. */
  private static final class Use {
    final Lock turn = new ReentrantLock(true);
    boolean keepOpen;
    boolean writing;
    long transactions;

    /** Kept between reading transactions while {@link #keepOpen}. */
    @Nullable Attachment attachment;

    /** The lock on the file lapses if a run gets stuck elsewhere, as on a slow store. */
    void releaseIfLeftIdle() {
      long last = transactions;
      CompletableFuture.delayedExecutor(1, SECONDS)
          .execute(
              () -> {
                turn.lock();
                try {
                  if (transactions == last) {
                    release();
                  }
                } finally {
                  turn.unlock();
                }
              });
    }

    void release() {
      if (attachment != null) {
        attachment.close();
        attachment = null;
      }
    }
  }

  @Override
  public String name() {
    return CatalogAddress.PREFIX + path;
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }

  @Override
  public <T> T inTurn(Supplier<T> transaction) {
    Use use = use();
    use.turn.lock();
    try {
      return transaction.get();
    } finally {
      try {
        use.transactions++;
        if (use.keepOpen && !use.writing) {
          use.releaseIfLeftIdle();
        } else {
          use.release();
        }
      } finally {
        use.turn.unlock();
      }
    }
  }

  @Override
  public void keepOpen(boolean keep) {
    Use use = use();
    use.turn.lock();
    try {
      use.keepOpen = keep;
      use.release();
    } finally {
      use.turn.unlock();
    }
  }

  @Override
  public Connection connect(boolean writing) throws SQLException {
    try {
      return open(writing);
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage());
      if (message.contains("Could not set lock")) {
        throw new LaketenderException(
            name()
                + " is locked by another process; detach it there and run again, or move the"
                + " catalog to SQLite or PostgreSQL, which several processes can share",
            e);
      }
      if (message.contains("sqlite_scanner")) {
        throw new InvalidOptionException(
            path + " is an SQLite file; write it as ducklake:sqlite:" + path, e);
      }
      if (isOpenInThisProcess(e)) {
        throw new LaketenderException(
            name()
                + " is attached in this process, or open with settings of its own; pass that"
                + " database to DuckLakeTableFormat.over",
            e);
      }
      throw e;
    }
  }

  @Override
  public void prepare() {
    Attachment.prepare();
  }

  /** Not null while the file is attached for reading, which locks every writer out. */
  @Nullable Answers answers() {
    Use use = use();
    return use.writing || use.attachment == null ? null : use.attachment.answers();
  }

  private Use use() {
    return USES.computeIfAbsent(path.normalize(), file -> new Use());
  }

  private Connection open(boolean writing) throws SQLException {
    Use use = use();
    if (writing) {
      use.release();
    }
    use.writing = writing;
    try {
      if (use.attachment == null) {
        use.attachment = Attachment.of(path, writing);
      }
      return use.attachment.connect();
    } catch (SQLException e) {
      if (!isOpenInThisProcess(e)) {
        throw e;
      }
      return share();
    }
  }

  /** If the embedding program has the file open, only its settings get to share the instance. */
  private Connection share() throws SQLException {
    try {
      return open(Map.of("autoinstall_known_extensions", "false"));
    } catch (SQLException e) {
      if (!isOpenInThisProcess(e)) {
        throw e;
      }
      return open(Map.of());
    }
  }

  private Connection open(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    return new DuckDBDriver().connect("jdbc:duckdb:" + path, properties);
  }

  private static boolean isOpenInThisProcess(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    return message.contains("Unique file handle conflict")
        || message.contains("different configuration");
  }
}
