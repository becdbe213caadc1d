package io.laketender.testsupport.stores;

import io.laketender.core.storage.Location;
import java.util.Map;

/** A running store that tests and benchmarks reach through a real adapter. */
public interface TestServer extends AutoCloseable {
  /** A folder that exists and may be written. */
  Location root();

  /** What leads a client here, with static credentials so that it looks for no others. */
  Map<String, String> storageOptions();

  @Override
  void close();
}
