package io.laketender.table.ducklake.internal.jdbc;

import io.laketender.core.LaketenderException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Runs short transactions on a catalog, each on a connection of its own, so that none is open while
 * files are being worked on. One that loses to another client is run again.
 */
public final class Catalog {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int LONGEST_PAUSE_MILLIS = 50;

  private final Connector connector;
  private final Optional<String> schema;
  private volatile boolean found;

  public Catalog(Connector connector, Optional<String> schema) {
    this.connector = connector;
    this.schema = schema;
  }

  public <T> T read(Function<Sql, T> work) {
    return untilNoClash(false, work);
  }

  /**
   * Commits what {@code work} does, with other clients' commits kept out meanwhile.
   *
   * @throws UnknownOutcomeException if it may have been committed; any other failure means it was
   *     not
   */
  public <T> T write(Function<Sql, T> work) {
    return untilNoClash(true, work);
  }

  private <T> T untilNoClash(boolean writing, Function<Sql, T> work) {
    long start = System.nanoTime();
    while (true) {
      try {
        return connector.inTurn(() -> attempt(writing, work));
      } catch (Sql.Failed clash) {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw failure("other clients keep the catalog busy", clash.failure, "run again later");
        }
        LockSupport.parkNanos(
            Duration.ofMillis(ThreadLocalRandom.current().nextInt(1, LONGEST_PAUSE_MILLIS))
                .toNanos());
      }
    }
  }

  /** Lets {@link Sql.Failed} out only for a clash. */
  private <T> T attempt(boolean writing, Function<Sql, T> work) {
    try (Transaction transaction = Transaction.begin(connector, writing)) {
      Sql sql = new Sql(transaction.connection(), transaction.dialect(), schema);
      T result = run(sql, writing, work);
      if (writing) {
        commit(transaction);
      }
      return result;
    } catch (SQLException e) {
      throw failure("cannot connect to the catalog", e, "check the target and its credentials");
    }
  }

  private <T> T run(Sql sql, boolean writing, Function<Sql, T> work) {
    try {
      (writing ? sql.dialect().beginWriting() : sql.dialect().beginReading()).forEach(sql::execute);
      if (!found && !sql.exists("ducklake_metadata")) {
        throw new LaketenderException(
            connector.name()
                + " holds no DuckLake catalog"
                + schema.map(" in schema '%s'"::formatted).orElse("")
                + "; check the target, or name the catalog's schema with --metadata-schema");
      }
      found = true;
      return work.apply(sql);
    } catch (Sql.Failed e) {
      if (sql.dialect().isClash(e.failure)) {
        throw e;
      }
      throw failure(
          "a catalog statement failed",
          e.failure,
          "its transaction was rolled back, so it is safe to run again");
    }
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

  private LaketenderException failure(String problem, SQLException cause, String remedy) {
    return new LaketenderException(describe(problem, cause, remedy), cause);
  }

  private String describe(String problem, SQLException cause, String remedy) {
    String reason =
        String.valueOf(cause.getMessage()).lines().findFirst().orElse("no reason given");
    return "%s: %s (%s); %s".formatted(connector.name(), problem, reason, remedy);
  }
}
