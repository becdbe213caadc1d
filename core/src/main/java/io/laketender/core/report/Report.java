package io.laketender.core.report;

import io.laketender.core.LaketenderException;
import java.util.List;

/**
 * What a call did. A table that fails does not stop the others and is not thrown, so <b>a caller
 * that ignores the report will miss the failure</b>. Only Laketender implements this.
 */
public interface Report {
  /** Why the work on some tables stopped; empty if all went well. Skips are not failures. */
  List<Failure> failures();

  /**
   * The work that is due but was left undone, although nothing failed. Worth an alert if it lasts.
   */
  default List<BlockedWork> blocked() {
    return List.of();
  }

  /**
   * Turns failures into an exception.
   *
   * @throws LaketenderException caused by the first failure, with the others as suppressed ones
   */
  default void requireSuccess() {
    List<Failure> failures = failures();
    if (failures.isEmpty()) {
      return;
    }
    Failure first = failures.get(0);
    LaketenderException thrown = new LaketenderException(first.message(), first.cause());
    failures.stream().skip(1).map(Failure::cause).forEach(thrown::addSuppressed);
    throw thrown;
  }
}
