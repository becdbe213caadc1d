package io.laketender.core.table;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Options;
import java.util.Map;
import java.util.Set;

/** A {@link ManifestStore} that stores settings. The options pick a table, schema or branch. */
public interface Configurable {
  /** The settings that are stored for exactly this scope. */
  Map<String, String> config(Options scope);

  /**
   * Sets and removes keys in one atomic change. Values come as people type them, and are stored in
   * a spelling that the format's own libraries parse.
   *
   * @throws InvalidOptionException naming the key of a bad value, with nothing changed
   */
  void updateConfig(Map<String, String> set, Set<String> unset, Options scope);
}
