package io.laketender.index.lance.internal.remap;

import io.laketender.core.table.Environment;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.RemapSettings;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Transaction;
import io.laketender.table.lance.proto.Uuid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** The index work of one commit of rewrites, through all attempts at it. */
public final class RewriteRemap implements IndexMaintainer.Remap {
  private final Environment environment;
  private final boolean defer;
  private final RemapSettings settings;
  private final NewFolders folders;
  private final Remapper remapper;

  // An attempt that lost to a writer who changed nothing relevant has done the next one's work.
  private final Map<Basis, IndexSegment> remapped = new HashMap<>();
  private final Map<Transaction.Rewrite.Group, MovedGroup> movedGroups = new HashMap<>();

  /** All that a remapped segment depends on. */
  private record Basis(
      Remapper.Job job,
      List<Transaction.Rewrite.Group> groups,
      List<FragmentReuse.Compaction> deferred,
      long graveyard) {}

  public RewriteRemap(Environment environment, boolean defer, RemapSettings settings) {
    this.environment = environment;
    this.defer = defer;
    this.settings = settings;
    this.folders = new NewFolders(environment.store());
    this.remapper = new Remapper(environment, settings, folders);
  }

  @Override
  public IndexMaintainer.Followed follow(
      TableIndexes indexes, List<Transaction.Rewrite.Group> groups, long spareId) {
    RemapPlan plan =
        new RemapPlan(environment, indexes, groups, defer, () -> moved(indexes, groups));
    Map<Uuid, IndexSegment> successors = new HashMap<>(plan.withOtherCoverage());
    List<Transaction.Rewrite.RemappedIndex> rewritten = new ArrayList<>();
    boolean usesSpareId = false;
    for (Basis basis : remap(indexes, plan.jobs(), groups, spareId)) {
      IndexSegment successor = Objects.requireNonNull(remapped.get(basis));
      successors.put(basis.job().segment().getUuid(), successor);
      rewritten.add(describe(basis.job().segment(), successor));
      usesSpareId |= !successor.equals(SegmentEntries.covering(successor, basis.job().coverage()));
    }
    List<IndexSegment> entries = new ArrayList<>();
    indexes
        .entries()
        .forEach(entry -> entries.add(successors.getOrDefault(entry.getUuid(), entry)));
    if (plan.defersAny()) {
      indexes.reuseEntry().ifPresent(entries::remove);
      entries.add(ReuseEntry.extend(indexes, moved(indexes, groups), environment, folders));
    }
    return new IndexMaintainer.Followed(entries, rewritten, usesSpareId, plan.warnings());
  }

  @Override
  public void discardAllBut(List<IndexSegment> entries) {
    folders.discardAllBut(entries);
  }

  private List<Basis> remap(
      TableIndexes indexes,
      List<Remapper.Job> jobs,
      List<Transaction.Rewrite.Group> groups,
      long graveyard) {
    List<Basis> all =
        jobs.stream().map(job -> new Basis(job, groups, indexes.deferred(), graveyard)).toList();
    List<Basis> missing = all.stream().filter(basis -> !remapped.containsKey(basis)).toList();
    if (!missing.isEmpty()) {
      List<MovedGroup> moves = new ArrayList<>(new Segments(environment, indexes).deferredGroups());
      moves.addAll(moved(indexes, groups));
      Iterator<IndexSegment> written =
          remapper
              .run(indexes, missing.stream().map(Basis::job).toList(), moves, graveyard)
              .iterator();
      missing.forEach(basis -> remapped.put(basis, written.next()));
    }
    return all;
  }

  private List<MovedGroup> moved(TableIndexes indexes, List<Transaction.Rewrite.Group> groups) {
    return groups.stream()
        .map(
            group ->
                movedGroups.computeIfAbsent(
                    group,
                    key -> MovedGroup.of(key, placesOf(key), indexes.version(), environment)))
        .toList();
  }

  private IntUnaryOperator placesOf(Transaction.Rewrite.Group group) {
    return settings
        .reordered()
        .getOrDefault(group.getOldFragmentsList(), IntUnaryOperator::identity)
        .get();
  }

  private static Transaction.Rewrite.RemappedIndex describe(
      IndexSegment old, IndexSegment successor) {
    return Transaction.Rewrite.RemappedIndex.newBuilder()
        .setOldUuid(old.getUuid())
        .setNewUuid(successor.getUuid())
        .setDetails(successor.getDetails())
        .setIndexVersion(successor.getIndexVersion())
        .addAllFiles(successor.getFilesList())
        .build();
  }
}
