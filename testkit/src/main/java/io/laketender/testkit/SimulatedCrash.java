package io.laketender.testkit;

import io.laketender.core.storage.Location;
import java.io.Serial;

/** Stands for the death of the process. An error, so that no handler of failures catches it. */
public final class SimulatedCrash extends Error {
  @Serial private static final long serialVersionUID = 1L;

  SimulatedCrash(Operation operation, Location location) {
    super("simulated crash at " + operation + " of " + location);
  }
}
