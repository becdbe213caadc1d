package io.laketender.core.table;

import io.laketender.core.event.RunEvent;
import java.util.Optional;

/** Where an adapter tells the current run what the executor cannot see for itself. */
public interface RunMonitor {
  /** Hears nothing. */
  RunMonitor NONE =
      new RunMonitor() {
        @Override
        public void stillWorking() {}

        @Override
        public void committed(RunEvent.Committed.Reason reason, long version) {}

        @Override
        public Optional<String> runId() {
          return Optional.empty();
        }
      };

  /**
   * Long work that uses no store, such as another process's, has moved on. A watcher that sees
   * neither this nor a store's answer for minutes counts as stalled.
   */
  void stillWorking();

  /** The adapter has just added a version of its own accord, such as for an index. */
  void committed(RunEvent.Committed.Reason reason, long version);

  /** The id of the run that this thread works for, to be stored with what it commits. */
  Optional<String> runId();
}
