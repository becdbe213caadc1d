package io.laketender.table.lance.internal.compaction;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.event.RunEvent;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.StaleVersion;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Transaction;
import java.util.List;
import java.util.OptionalLong;

/**
 * The ids for one commit's new fragments. They are taken in the commit itself, unless a remap has
 * written them into index files and lost them to another writer. Then they are reserved in a
 * version of their own, so that a steady writer cannot undo remap after remap.
 */
final class FragmentIds {
  private static final long LAST_ID = 0xFFFF_FFFEL;

  private final long[] offsets;
  private OptionalLong lastUsedAtRemap = OptionalLong.empty();
  private OptionalLong firstReserved = OptionalLong.empty();

  FragmentIds(List<FinishedRewrite> rewrites) {
    offsets = new long[rewrites.size() + 1];
    for (int i = 0; i < rewrites.size(); i++) {
      offsets[i + 1] = offsets[i] + rewrites.get(i).output().getFragmentsCount();
    }
  }

  static long lastUsed(TableHead head) {
    long recorded = Integer.toUnsignedLong(head.manifest().getMaxFragmentId());
    return head.manifest().getFragmentsList().stream()
        .mapToLong(DataFragment::getId)
        .reduce(recorded, Math::max);
  }

  static long checked(long id, TableHead head) {
    if (id > LAST_ID) {
      throw new UnsupportedTableException(
          head.listing().table() + " has used up its fragment ids; copy it to a new table");
    }
    return id;
  }

  /** The first id of the rewrite at this position, if ids are reserved. */
  OptionalLong reservedFor(int rewrite) {
    return firstReserved.isPresent()
        ? OptionalLong.of(firstReserved.getAsLong() + offsets[rewrite])
        : firstReserved;
  }

  /** One more id than the new fragments need, if ids are reserved. */
  OptionalLong reservedSpare() {
    return reservedFor(offsets.length - 1);
  }

  void usedInRemap(TableHead head) {
    lastUsedAtRemap = OptionalLong.of(lastUsed(head));
  }

  /** Tries to reserve the ids if that is called for, after which the head has to be read again. */
  boolean reserveIfContested(TableHead head, VersionWriter writer, Environment environment) {
    long last = lastUsed(head);
    long count = offsets[offsets.length - 1] + 1;
    if (firstReserved.isPresent() && !isStillFree(firstReserved.getAsLong(), count, head)) {
      firstReserved = OptionalLong.empty();
    }
    if (firstReserved.isPresent() || lastUsedAtRemap.orElse(last) == last) {
      return false;
    }
    VersionWriter.Attempt attempt =
        writer.append(
            head,
            head.manifest().toBuilder().setMaxFragmentId((int) checked(last + count, head)),
            Transaction.newBuilder()
                .setReadVersion(head.version())
                .setReserveFragments(
                    Transaction.ReserveFragments.newBuilder().setCount((int) count)));
    // A reservation leaves no mark of its own, and to take back a sound one only wastes ids.
    if (attempt instanceof VersionWriter.Won won
        && new StaleVersion(environment.store(), head.listing().table(), won.version())
                .outcome(later -> false)
            instanceof CommitOutcome.Committed) {
      firstReserved = OptionalLong.of(last + 1);
      environment.monitor().committed(RunEvent.Committed.Reason.RESERVATION, won.version());
    }
    return true;
  }

  /** A restore or an overwrite can take a reservation back. */
  private static boolean isStillFree(long first, long count, TableHead head) {
    return lastUsed(head) >= first + count - 1
        && head.manifest().getFragmentsList().stream()
            .noneMatch(fragment -> fragment.getId() >= first && fragment.getId() < first + count);
  }
}
