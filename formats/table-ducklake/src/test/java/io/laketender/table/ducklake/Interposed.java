package io.laketender.table.ducklake;

import io.laketender.Laketender;
import io.laketender.testsupport.ducklake.TestLake;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A catalog's connections, with a test's own code around each commit. */
final class Interposed {
  /** Runs in place of a commit, which it may carry out, skip or follow with a failure. */
  interface AroundCommit {
    void run(Connection real) throws SQLException;
  }

  static final String TARGET = "ducklake:interposed";

  private final TestLake lake;
  private final AroundCommit around;
  private final AtomicInteger open = new AtomicInteger();

  Interposed(TestLake lake, AroundCommit around) {
    this.lake = lake;
    this.around = around;
  }

  Laketender.Builder builder() {
    return Tender.builder()
        .format(
            DuckLakeTableFormat.over(
                "interposed", proxy(DataSource.class, (source, method, arguments) -> connect())));
  }

  int openConnections() {
    return open.get();
  }

  private Connection connect() {
    Connection real = lake.connect();
    open.incrementAndGet();
    return proxy(
        Connection.class,
        (connection, method, arguments) -> {
          if (method.getName().equals("commit")) {
            around.run(real);
            return null;
          }
          if (method.getName().equals("close")) {
            open.decrementAndGet();
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Interposed.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
