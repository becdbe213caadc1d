package io.laketender.core.table;

import io.laketender.core.option.Options;
import java.util.Optional;

/** A {@link ManifestStore} that keeps small writes with its metadata until they are flushed. */
public interface Inlining {
  /**
   * The options that make a compaction a flush, which {@code optimize} runs before it merges; empty
   * if the call rules a flush out. Snapshots then list what is inlined as their fragments.
   */
  Optional<Options> flushOptions(Options call);
}
