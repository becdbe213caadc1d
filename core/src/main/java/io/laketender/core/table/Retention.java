package io.laketender.core.table;

import io.laketender.core.option.Cutoff;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What a cleanup keeps. A version expires only if it passes every limit that is set, and with none
 * set nothing expires. The latest version and those that are held always stay.
 *
 * @param olderThan only versions committed before this expire
 * @param retainVersions this many of the newest versions stay
 * @param onlyVersions if not empty, only these versions expire
 * @param unverified files that no version names are deleted if written before this
 */
public record Retention(
    Optional<Cutoff> olderThan,
    OptionalLong retainVersions,
    Set<Long> onlyVersions,
    Cutoff unverified) {
  public Retention {
    onlyVersions = Set.copyOf(onlyVersions);
  }
}
