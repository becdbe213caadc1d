package io.laketender.table.ducklake.internal.jdbc;

import io.laketender.core.LaketenderException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs short transactions on a catalog, each on a connection of its own, so that none is open while
 * files are being worked on. One that loses to another client is run again.
 */
public final class Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 3_000;
  private static final int TRIES_IN_SILENCE = 3;

  private final Connector connector;
  private final Deadlines deadlines;
  private volatile Optional<String> schema;
  private volatile boolean found;

  public Catalog(Connector connector, Optional<String> schema, Deadlines deadlines) {
    this.connector = connector;
    this.deadlines = deadlines;
    this.schema = schema.or(connector::defaultSchema);
  }

  /**
   * Runs {@code work} in a transaction, and again for as long as it clashes with other clients.
   *
   * @param betweenTries may throw to give up; nothing is committed then
   * @throws UnknownOutcomeException if it may have been committed; any other failure means it was
   *     not
   * @throws CancellationException if this thread is interrupted while it waits
   */
  public <T> T run(Access access, Runnable betweenTries, Function<Sql, T> work) {
    long start = System.nanoTime();
    long pauseMillis = FIRST_PAUSE_MILLIS;
    for (int tries = 1; ; tries++) {
      try {
        return connector.inTurn(() -> attempt(access, work));
      } catch (Sql.Failed clash) {
        if (access == Access.ASIDE || System.nanoTime() - start > deadlines.busy().toNanos()) {
          throw failure("other clients keep the catalog busy", clash.failure, "run again later");
        }
        if (tries == TRIES_IN_SILENCE) {
          LOG.info("{}: waiting for other clients of the catalog", connector.name());
        }
      }
      // The pauses grow, since each try holds up the clients that queue behind it.
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(1, pauseMillis)));
      pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, pauseMillis * 3 / 2);
      throwIfInterrupted();
      betweenTries.run();
    }
  }

  /** Lets {@link Sql.Failed} out only for a clash. */
  private <T> T attempt(Access access, Function<Sql, T> work) {
    try (Transaction transaction = begin(access)) {
      T result = perform(transaction, access, work);
      if (access != Access.READ) {
        commit(transaction);
      }
      return result;
    }
  }

  private Transaction begin(Access access) {
    try {
      return Transaction.begin(connector, access, deadlines);
    } catch (SQLException e) {
      throwIfInterrupted();
      throw failure("cannot connect to the catalog", e, "check the target and its credentials");
    } catch (RuntimeException e) {
      // PostgreSQL's driver reports an interrupted login in this way.
      throwIfInterrupted();
      throw e;
    }
  }

  private <T> T perform(Transaction transaction, Access access, Function<Sql, T> work) {
    try {
      return work.apply(open(transaction, access));
    } catch (Sql.Failed e) {
      throwIfInterrupted();
      if (transaction.dialect().isClash(e.failure)) {
        throw e;
      }
      throw failure(
          "a catalog statement failed",
          e.failure,
          "its transaction was rolled back, so it is safe to run again");
    }
  }

  private Sql open(Transaction transaction, Access access) {
    if (schema.isEmpty() && transaction.dialect() == Dialect.POSTGRES) {
      schema = Optional.of(schemaOnSearchPath(transaction.sql(Optional.empty())));
      transaction.restart();
    }
    Sql sql = transaction.sql(schema);
    transaction.restoreAfterwards(SessionSettings.apply(sql, access, deadlines));
    // SQLite fails at once, without waiting, where a transaction that has read begins to write.
    if (access == Access.WRITE) {
      sql.dialect().keepOthersOut().forEach(sql::execute);
    }
    if (!found && !sql.exists("ducklake_metadata")) {
      throw new LaketenderException(
          connector.name()
              + " holds no DuckLake catalog"
              + schema.map(" in schema '%s'"::formatted).orElse("")
              + "; check the target, or name the catalog's schema with --metadata-schema");
    }
    found = true;
    return sql;
  }

  /** An embedder's search path picks the catalog, once; after that all names are qualified. */
  private static String schemaOnSearchPath(Sql sql) {
    return sql.texts(
            """
            SELECT coalesce((SELECT nspname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
              WHERE c.oid = pg_catalog.to_regclass('ducklake_metadata')), current_schema(), 'public') AS value
            """)
        .get(0);
  }

  private void commit(Transaction transaction) {
    try {
      transaction.commit();
    } catch (SQLException e) {
      if (transaction.dialect().isClash(e)) {
        throw new Sql.Failed(e);
      }
      throw new UnknownOutcomeException(
          describe("the catalog did not confirm a commit", e, "it is safe to run again"), e);
    }
  }

  private static void throwIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the run was cancelled");
    }
  }

  private LaketenderException failure(String problem, SQLException cause, String remedy) {
    return new LaketenderException(describe(problem, cause, remedy), cause);
  }

  private String describe(String problem, SQLException cause, String remedy) {
    String reason =
        cause.getCause() instanceof SocketTimeoutException
            ? "the server does not answer"
            : String.valueOf(cause.getMessage()).lines().findFirst().orElse("no reason given");
    return "%s: %s (%s); %s".formatted(connector.name(), problem, reason, remedy);
  }
}
