package io.laketender.core.table;

/** A {@link ManifestStore} that can be backed up and repaired. */
public interface Recoverable {
  Recovery recovery();
}
