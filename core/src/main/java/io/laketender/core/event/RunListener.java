package io.laketender.core.event;

import io.laketender.core.ProgressListener;

/**
 * Hears what runs do, as they do it. It is called on their own threads, several at once, so it must
 * be quick and thread-safe. What it throws is logged, and does not affect the run.
 */
@FunctionalInterface
public interface RunListener {
  void onEvent(RunEvent event);

  /** A listener that passes on progress alone. */
  static RunListener of(ProgressListener listener) {
    return event -> {
      if (event instanceof RunEvent.Progressed progressed) {
        listener.onProgress(progressed.progress());
      }
    };
  }
}
