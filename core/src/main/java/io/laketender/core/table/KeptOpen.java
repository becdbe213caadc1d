package io.laketender.core.table;

import java.util.function.Supplier;

/** A {@link ManifestStore} that is costly to open, and in others' way while it is open. */
public interface KeptOpen {
  /**
   * Begins or ends a series of reads between which the store may stay open. They still see the
   * newest version. A series ends before any file work, and before the call returns. Never throws.
   */
  void keepOpen(boolean keep);

  /** Runs work that starts with a series of reads, on any store. */
  static <T> T during(ManifestStore history, Supplier<T> work) {
    tell(history, true);
    try {
      return work.get();
    } finally {
      tell(history, false);
    }
  }

  /** Tells any store, of which only one of this kind takes notice. */
  static void tell(ManifestStore history, boolean keep) {
    if (history instanceof KeptOpen kept) {
      kept.keepOpen(keep);
    }
  }
}
