package io.laketender.executor.internal.run;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.table.TableFormat;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The table formats, in the order in which they are offered a target. That does not depend on how
 * they were registered.
 */
public record Formats(List<TableFormat> all) {
  /** Of a built-in format that is registered several times, the first stays. */
  public Formats {
    Set<List<?>> seen = new HashSet<>();
    all =
        all.stream()
            .filter(
                format ->
                    format.claim() == TableFormat.Claim.OWN_TARGETS
                        || seen.add(List.of(format.getClass(), format.name())))
            .distinct()
            .sorted(Comparator.comparing(TableFormat::claim))
            .toList();
  }

  // The target is left out of the message: with no format to read it, its secrets cannot be told.
  public TableFormat of(String target) {
    return all.stream()
        .filter(format -> format.accepts(target))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    ("the target is of none of the formats %s; check its spelling, or add"
                            + " io.laketender:laketender-table-lance or"
                            + " io.laketender:laketender-table-ducklake to the class path")
                        .formatted(all.stream().map(TableFormat::name).toList())));
  }
}
