package io.laketender.table.lance.internal.compaction;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.table.lance.internal.layout.NumberSegments;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.NumberSegment;
import io.laketender.table.lance.proto.RowIds;
import io.laketender.table.lance.proto.RowVersions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Carries stable row ids, and the versions in which rows were created and last updated, from the
 * live rows of old fragments to new ones.
 *
 * @see <a href="https://lance.org/format/table/row_id_lineage/">Row ids and lineage</a>
 */
final class RowLineage {
  private static final long FIRST_VERSION = 1;

  private final Location table;
  private final long[] ids;
  private final long[] created;
  private final long[] updated;
  private int collected;
  private int assigned;

  RowLineage(Location table, long liveRows) {
    this.table = table;
    this.ids = new long[Math.toIntExact(liveRows)];
    this.created = new long[ids.length];
    this.updated = new long[ids.length];
  }

  /** Takes the next old fragment. */
  void collect(DataFragment source, RoaringBitmap deleted) {
    long rows = source.getPhysicalRows();
    try {
      Stream<NumberSegment> segments =
          RowIds.parseFrom(source.getRowIds()).getSegmentsList().stream();
      copyLive(segments.flatMapToLong(NumberSegments::decode), rows, deleted, ids);
      Optional<ByteString> createdIn =
          Optional.of(source.getCreatedVersions()).filter(bytes -> source.hasCreatedVersions());
      Optional<ByteString> updatedIn =
          source.hasUpdatedVersions() ? Optional.of(source.getUpdatedVersions()) : createdIn;
      copyLive(versions(createdIn, rows), rows, deleted, created);
      copyLive(versions(updatedIn, rows), rows, deleted, updated);
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new DamagedFileException(
          table,
          "the row ids or row versions of fragment %d are unusable (%s)"
              .formatted(source.getId(), e.getMessage()),
          e);
    }
    collected += (int) (rows - deleted.getLongCardinality());
  }

  /** Follows rows that were written in another order. */
  void reorder(IntUnaryOperator placeOf) {
    for (long[] numbers : List.of(ids, created, updated)) {
      long[] old = numbers.clone();
      IntStream.range(0, old.length).forEach(row -> numbers[placeOf.applyAsInt(row)] = old[row]);
    }
  }

  /** Gives the next new fragment those of its rows. */
  void assign(DataFragment.Builder fragment) {
    int end = assigned + Math.toIntExact(fragment.getPhysicalRows());
    List<NumberSegment> segments = NumberSegments.encode(Arrays.copyOfRange(ids, assigned, end));
    fragment
        .setRowIds(RowIds.newBuilder().addAllSegments(segments).build().toByteString())
        .setCreatedVersions(runs(created, assigned, end))
        .setUpdatedVersions(runs(updated, assigned, end));
    assigned = end;
  }

  private void copyLive(LongStream numbers, long rows, RoaringBitmap deleted, long[] target) {
    long[] all = numbers.limit(rows + 1).toArray();
    if (all.length != rows) {
      throw new IllegalArgumentException("there is not one for each row");
    }
    for (int row = 0, next = collected; row < all.length; row++) {
      if (!deleted.contains(row)) {
        target[next++] = all[row];
      }
    }
  }

  private static LongStream versions(Optional<ByteString> encoded, long rows)
      throws InvalidProtocolBufferException {
    if (encoded.isEmpty()) {
      return LongStream.range(0, rows).map(row -> FIRST_VERSION);
    }
    return RowVersions.parseFrom(encoded.get()).getRunsList().stream()
        .flatMapToLong(run -> NumberSegments.decode(run.getRows()).map(row -> run.getVersion()));
  }

  private static ByteString runs(long[] versions, int from, int to) {
    RowVersions.Builder runs = RowVersions.newBuilder();
    for (int start = from, end = from; start < to; start = end) {
      while (end < to && versions[end] == versions[start]) {
        end++;
      }
      runs.addRunsBuilder()
          .setRows(NumberSegments.range(start - from, end - from))
          .setVersion(versions[start]);
    }
    return runs.build().toByteString();
  }
}
