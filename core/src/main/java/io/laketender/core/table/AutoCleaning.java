package io.laketender.core.table;

import io.laketender.core.option.Options;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A {@link ManifestStore} whose stored config can ask for cleanups that the call did not. */
public interface AutoCleaning {
  /** The options of the cleanup, if any, that is due now that these versions are committed. */
  Optional<Options> autoCleanup(Set<Long> committedVersions, Options options);

  /** The cleanups of dependent branches that run before this one, each under its report's name. */
  Map<String, Options> cleanupsBefore(Options options);
}
