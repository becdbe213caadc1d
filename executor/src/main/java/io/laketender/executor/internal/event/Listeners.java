package io.laketender.executor.internal.event;

import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes each event to the log and to every listener, whatever any of them throws. */
public final class Listeners implements RunListener {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);
  private static final ThreadLocal<Boolean> NOTIFYING = ThreadLocal.withInitial(() -> false);

  private final List<RunListener> listeners;
  private final Set<RunListener> broken = ConcurrentHashMap.newKeySet();

  public Listeners(List<RunListener> listeners) {
    this.listeners = Stream.concat(Stream.of(new EventLog()), listeners.stream()).toList();
  }

  /** Whether this thread is in a listener, and so must not wait for the run that called it. */
  public static boolean isNotifying() {
    return NOTIFYING.get();
  }

  @Override
  public void onEvent(RunEvent event) {
    boolean nested = isNotifying();
    NOTIFYING.set(true);
    try {
      listeners.forEach(listener -> tell(listener, event));
    } finally {
      NOTIFYING.set(nested);
    }
  }

  private void tell(RunListener listener, RunEvent event) {
    try {
      listener.onEvent(event);
    } catch (Throwable failure) {
      // Even an error must not come between a commit or a delete and the run's note of it.
      if (broken.add(listener)) {
        LOG.warn(
            "A listener failed. It still gets events, and further failures are logged at debug",
            failure);
      } else {
        LOG.debug("A listener failed again", failure);
      }
    }
  }
}
