package io.laketender.simulation;

import java.util.concurrent.Callable;

/** Calls whose checked exceptions can only mean that the test has failed. */
final class Unchecked {
  interface Action {
    void run() throws Exception;
  }

  private Unchecked() {}

  static <T> T get(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  static void run(Action action) {
    get(
        () -> {
          action.run();
          return action;
        });
  }
}
