package io.laketender.table.lance.internal.cleanup;

import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The tags and branches that keep versions of one branch from expiring. */
final class Holds {
  private final Map<Long, List<String>> holders = new HashMap<>();
  private final List<Refs.Ref> prunableTags = new ArrayList<>();

  /** The holds among {@code refs}; a tag that is {@code prunable} goes with its version instead. */
  Holds(Refs refs, TableFolder table, Predicate<Refs.Ref> prunable) {
    for (Refs.Ref tag : on(table, refs.tags())) {
      if (prunable.test(tag)) {
        prunableTags.add(tag);
      } else {
        hold(tag, "tag ");
      }
    }
    on(table, refs.branches()).forEach(branch -> hold(branch, "branch "));
  }

  List<String> on(long version) {
    return holders.getOrDefault(version, List.of());
  }

  /** The tags that go if these versions expire. */
  List<Refs.Ref> prunedWith(Collection<Long> versions) {
    return prunableTags.stream().filter(tag -> versions.contains(tag.version())).toList();
  }

  private static List<Refs.Ref> on(TableFolder table, List<Refs.Ref> refs) {
    return refs.stream().filter(ref -> ref.branch().equals(table.branch())).toList();
  }

  private void hold(Refs.Ref ref, String kind) {
    holders.computeIfAbsent(ref.version(), version -> new ArrayList<>()).add(kind + ref.name());
  }
}
