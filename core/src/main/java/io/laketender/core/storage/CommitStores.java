package io.laketender.core.storage;

import java.util.Map;
import java.util.Optional;

/** The commit stores that are registered, as a table format sees them. */
@FunctionalInterface
public interface CommitStores {
  CommitStores NONE = (scheme, parameters) -> Optional.empty();

  /** The store of a scheme, with retries; empty if its tables commit on their own storage. */
  Optional<CommitStore> find(String scheme, Map<String, String> parameters);
}
