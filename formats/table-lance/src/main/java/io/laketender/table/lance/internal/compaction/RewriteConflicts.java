package io.laketender.table.lance.internal.compaction;

import io.laketender.core.storage.Location;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.proto.DataFragment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides whether a rewrite still fits the newest version, by comparing what it read with what is
 * there now. Unlike a replay of the transactions in between, this holds after they have expired.
 */
final class RewriteConflicts {
  private final Map<Long, DataFragment> fragments = new HashMap<>();
  private final Set<ManifestSchema.Column> columns;
  private final IndexCoverage indexes;
  private final Location location;

  RewriteConflicts(ManifestFile latest, IndexCoverage indexes) {
    latest.manifest().getFragmentsList().forEach(each -> fragments.put(each.getId(), each));
    this.location = latest.location();
    this.columns = ManifestSchema.columns(location, latest.manifest());
    this.indexes = indexes;
  }

  /** Why the rewrite cannot be committed; if it can, its sources are taken from later ones. */
  Optional<String> claim(FinishedRewrite rewrite) {
    // A dropped or renamed column is harmless. Any other may have values that were not copied.
    if (!ManifestSchema.columns(location, rewrite.input().getSources()).containsAll(columns)) {
      return Optional.of("a column was added or changed meanwhile");
    }
    for (DataFragment source : rewrite.sources()) {
      Optional<String> change = changeTo(source);
      if (change.isPresent()) {
        return Optional.of("fragment " + source.getId() + " " + change.get() + " meanwhile");
      }
      Optional<String> obstacle = indexes.obstacleTo(source);
      if (obstacle.isPresent()) {
        return Optional.of("fragment " + source.getId() + " is now " + obstacle.get());
      }
    }
    if (rewrite.sources().stream()
            .map(each -> indexes.segmentsOver(each.getId()))
            .distinct()
            .count()
        > 1) {
      return Optional.of("an index came to cover only some of the fragments meanwhile");
    }
    rewrite.sources().forEach(source -> fragments.remove(source.getId()));
    return Optional.empty();
  }

  /** The ids of the rewrite's sources that are no longer as it read them. */
  Set<Long> changedSources(FinishedRewrite rewrite) {
    return rewrite.sources().stream()
        .filter(source -> !Objects.equals(source, fragments.get(source.getId())))
        .map(DataFragment::getId)
        .collect(Collectors.toSet());
  }

  private Optional<String> changeTo(DataFragment source) {
    DataFragment current = fragments.get(source.getId());
    if (current == null) {
      return Optional.of("was rewritten or removed");
    }
    if (!current.getDeletionFile().equals(source.getDeletionFile())) {
      return Optional.of("had rows deleted or updated");
    }
    if (!current.equals(source)) {
      return Optional.of("got other data files");
    }
    return Optional.empty();
  }
}
