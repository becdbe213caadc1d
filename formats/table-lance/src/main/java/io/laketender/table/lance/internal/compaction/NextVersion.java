package io.laketender.table.lance.internal.compaction;

import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The version that follows from putting some rewrites on top of the newest one.
 *
 * @see <a href="https://lance.org/format/table/transaction/#rewrite">Rewrite</a>
 */
final class NextVersion {
  private final TableHead head;
  private final SortedMap<Long, DataFragment> fragments = new TreeMap<>();
  private final Transaction.Rewrite.Builder operation = Transaction.Rewrite.newBuilder();
  private final Map<String, String> properties = new HashMap<>();
  private long lastId;
  private long readVersion;
  private boolean mixesFileVersions;

  NextVersion(TableHead head) {
    this.head = head;
    head.manifest().getFragmentsList().forEach(each -> fragments.put(each.getId(), each));
    this.lastId = FragmentIds.lastUsed(head);
    this.readVersion = head.version();
  }

  /** Adds a rewrite, whose fragments take the ids that were reserved, or else the next ones. */
  void add(FinishedRewrite rewrite, OptionalLong firstReservedId) {
    long id = firstReservedId.orElse(lastId + 1);
    Transaction.Rewrite.Group.Builder group =
        operation.addGroupsBuilder().addAllOldFragments(rewrite.sources());
    rewrite.sources().forEach(source -> fragments.remove(source.getId()));
    for (DataFragment written : rewrite.output().getFragmentsList()) {
      useUp(id);
      DataFragment fragment = written.toBuilder().setId(id++).build();
      group.addNewFragments(fragment);
      fragments.put(fragment.getId(), fragment);
    }
    readVersion = Math.min(readVersion, rewrite.result().task().readVersion());
    properties.putAll(TextEntries.toMap(rewrite.input().getTransactionPropertiesList()));
    mixesFileVersions |=
        !rewrite.input().getFileVersion().equals(KnownFeatures.fileVersion(head.manifest()));
  }

  long firstUnusedId() {
    return lastId + 1;
  }

  /** Makes sure that no later fragment gets this id. */
  void useUp(long id) {
    lastId = Math.max(lastId, FragmentIds.checked(id, head));
  }

  boolean isEmpty() {
    return operation.getGroupsCount() == 0;
  }

  List<Transaction.Rewrite.Group> groups() {
    return operation.build().getGroupsList();
  }

  Manifest.Builder manifest() {
    Manifest.Builder manifest =
        head.manifest().toBuilder()
            .clearFragments()
            .addAllFragments(fragments.values())
            .setMaxFragmentId((int) lastId);
    if (mixesFileVersions) {
      FeatureFlag.MIXED_FILE_VERSIONS.set(manifest, true);
    }
    return manifest;
  }

  /** The transaction, with the committing call's properties over those of the plan. */
  Transaction.Builder transaction(
      Map<String, String> callProperties, List<Transaction.Rewrite.RemappedIndex> remapped) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(callProperties);
    return Transaction.newBuilder()
        .setReadVersion(readVersion)
        .addAllProperties(TextEntries.of(all))
        .setRewrite(operation.clone().addAllRemappedIndexes(remapped));
  }
}
