package io.laketender.core.table;

/** Where an adapter tells the current run what the executor cannot see for itself. */
public interface RunMonitor {
  /** Hears nothing. */
  RunMonitor NONE =
      new RunMonitor() {
        @Override
        public void stillWorking() {}

        @Override
        public void indexesCommitted(long version) {}
      };

  /**
   * Long work that uses no store, such as another process's, has moved on. A watcher that sees
   * neither this nor a store's answer for minutes counts as stalled.
   */
  void stillWorking();

  /** {@link Indexable#updateIndexes} has just added this version. */
  void indexesCommitted(long version);
}
