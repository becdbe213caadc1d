package io.laketender.core.table;

import io.laketender.core.Maintenance;
import java.util.Optional;

/** A {@link ManifestStore} with calls that only its format has, for {@link Maintenance#as}. */
public interface FormatCalls {
  /** Those calls, running on {@code maintenance}; empty if they are not of this type. */
  <T> Optional<T> formatCalls(Class<T> type, Maintenance maintenance);
}
