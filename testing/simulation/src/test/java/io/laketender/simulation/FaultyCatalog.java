package io.laketender.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * An SQLite catalog as one run sees it. Any statement or commit can be hit by a fault, but the run
 * is held only between transactions, since within one it would lock everyone else out.
 */
final class FaultyCatalog {
  private static final int SQLITE_BUSY = 5;
  private static final Set<String> CALLS = Set.of("prepareStatement", "createStatement", "commit");

  private final Supplier<Connection> catalog;
  private final Run run;
  private final List<Fault> faults;
  private int calls;
  private int commits;
  private int outage;

  FaultyCatalog(Supplier<Connection> catalog, Run run, List<Fault> faults) {
    this.catalog = catalog;
    this.run = run;
    this.faults = faults;
  }

  DataSource asDataSource() {
    return proxy(DataSource.class, (source, method, arguments) -> connect());
  }

  private Connection connect() {
    run.gate().enter(true);
    Connection real = catalog.get();
    return proxy(
        Connection.class,
        (connection, method, arguments) -> {
          try {
            boolean losesReply = CALLS.contains(method.getName()) && disturb(method.getName());
            Object result = method.invoke(real, arguments);
            if (losesReply) {
              throw new SQLException("injected loss of the reply");
            }
            return result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          } finally {
            if (method.getName().equals("close")) {
              run.gate().leave();
            }
          }
        });
  }

  /** Throws in place of a call, or tells whether the call is to lose its reply. */
  private boolean disturb(String call) throws SQLException {
    Optional<Fault> fault = faultAt(calls++, call.equals("commit") ? commits++ : -1);
    fault.ifPresent(run::strike);
    if (run.hasCrashed()) {
      throw new Error("simulated crash at a catalog call");
    }
    if (outage > 0) {
      outage--;
      throw new SQLException("injected outage");
    }
    if (fault.isEmpty() || fault.get().effect() == Fault.Effect.CANCEL) {
      return false;
    }
    outage = fault.get().outage();
    return switch (fault.get().effect()) {
      case LOSE_REPLY -> true;
      case THROTTLE -> throw new SQLException("injected lock", "", SQLITE_BUSY);
      default -> throw new SQLException("injected failure");
    };
  }

  private Optional<Fault> faultAt(int call, int commit) {
    return faults.stream()
        .filter(fault -> fault.scope().isCatalog())
        .filter(
            fault -> fault.after() == (fault.scope() == Fault.Scope.CATALOG_CALL ? call : commit))
        .findFirst();
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            FaultyCatalog.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
