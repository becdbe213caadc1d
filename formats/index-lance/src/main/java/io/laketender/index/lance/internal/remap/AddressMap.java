package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.bytes.MalformedException;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The new address of each row of one segment. An address is a fragment's id above a row's offset.
 * Fragment ids are never used twice, so an address that has already moved is left alone.
 */
final class AddressMap {
  /** Stands for a row that was deleted, or that the segment no longer covers. */
  static final long GONE = -1;

  private static final long VACANT = -1;

  private final long graveyard;
  private final int longestChain;
  private boolean hasBuried;

  // Open addressing, since this is asked once for every row. A fragment without a move stays.
  private final long[] ids;
  private final @Nullable FragmentMove[] moves;

  AddressMap(Map<Long, FragmentMove> moved, RoaringBitmap coverage, long graveyard) {
    this.graveyard = graveyard;
    this.longestChain = moved.size();
    int capacity = Integer.highestOneBit(moved.size() + coverage.getCardinality() + 1) * 4;
    ids = new long[capacity];
    moves = new FragmentMove[capacity];
    Arrays.fill(ids, VACANT);
    moved.forEach(this::put);
    coverage.forEach((int id) -> put(Integer.toUnsignedLong(id), null));
  }

  static long address(long fragment, long offset) {
    return fragment << Integer.SIZE | offset;
  }

  static long fragmentOf(long address) {
    return address >>> Integer.SIZE;
  }

  /** Whether the rows of a fragment keep their addresses. */
  boolean stays(long fragment) {
    int slot = slotOf(fragment);
    return ids[slot] != VACANT && moves[slot] == null;
  }

  /** The new address, or {@link #GONE}. */
  long apply(long old) {
    long address = old;
    for (int steps = 0; steps <= longestChain; steps++) {
      int slot = slotOf(fragmentOf(address));
      FragmentMove move = moves[slot];
      if (move == null) {
        return ids[slot] == VACANT ? GONE : address;
      }
      address = move.apply((int) address);
      if (address == GONE) {
        return GONE;
      }
    }
    throw new MalformedException("the compactions that it has to follow go round in a circle");
  }

  /**
   * The new address for an entry that has to keep its place. If its row is gone, that is one in a
   * fragment that does not exist, which Lance hides for as long as the segment claims to cover it.
   */
  long applyOrBury(long old) {
    long address = apply(old);
    if (address != GONE) {
      return address;
    }
    hasBuried = true;
    return address(graveyard, Integer.toUnsignedLong((int) old));
  }

  OptionalLong usedGraveyard() {
    return hasBuried ? OptionalLong.of(graveyard) : OptionalLong.empty();
  }

  private void put(long fragment, @Nullable FragmentMove move) {
    int slot = slotOf(fragment);
    ids[slot] = fragment;
    moves[slot] = move;
  }

  private int slotOf(long fragment) {
    int mask = ids.length - 1;
    // An odd multiplier scatters runs of ids, which would otherwise make long probes.
    int slot = (int) ((fragment * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & mask;
    while (ids[slot] != fragment && ids[slot] != VACANT) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
