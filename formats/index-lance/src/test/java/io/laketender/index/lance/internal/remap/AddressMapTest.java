package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.table.lance.IndexRemapMode;
import io.laketender.table.lance.proto.FragmentReuse;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;

class AddressMapTest {
  private static final long GRAVEYARD = 99;

  /** Fragments 0 and 1 become 10 and 11, and then 11 becomes 4,000,000,000. */
  private static final List<MovedGroup> CHAIN =
      List.of(
          new MovedGroup(
              List.of(fragment(0, 4), fragment(1, 3)),
              List.of(RoaringBitmap.bitmapOf(0, 2), new RoaringBitmap()),
              List.of(fragment(10, 3), fragment(11, 2)),
              IntUnaryOperator.identity()),
          new MovedGroup(
              List.of(fragment(11, 2)),
              List.of(RoaringBitmap.bitmapOf(0)),
              List.of(fragment(4_000_000_000L, 1)),
              IntUnaryOperator.identity()));

  @ParameterizedTest
  @EnumSource(IndexRemapMode.class)
  void rowsFollowEveryCompactionInTurn(IndexRemapMode mode) {
    AddressMap map = map(mode);

    assertThat(LongStream.of(0, 1, 2, 3, at(1, 0), at(1, 1), at(1, 2)).map(map::apply))
        .containsExactly(
            AddressMap.GONE,
            at(10, 0),
            AddressMap.GONE,
            at(10, 1),
            at(10, 2),
            AddressMap.GONE,
            at(4_000_000_000L, 0));
  }

  @Test
  void coveredRowsThatDidNotMoveStayAndAllOthersAreGone() {
    AddressMap map = map(IndexRemapMode.DIRECT);

    assertThat(map.apply(at(5, 7))).isEqualTo(at(5, 7));
    assertThat(map.apply(at(10, 2))).isEqualTo(at(10, 2));
    assertThat(map.usedGraveyard()).isEmpty();
    assertThat(map.applyOrBury(at(6, 7))).isEqualTo(at(GRAVEYARD, 7));
    assertThat(map.usedGraveyard()).hasValue(GRAVEYARD);
  }

  @Test
  void aRowThatItsFragmentNeverHadIsDamage() {
    assertThatThrownBy(() -> map(IndexRemapMode.COMPACT).apply(at(1, 3)))
        .hasMessageContaining("past its fragment's end");
  }

  private static AddressMap map(IndexRemapMode mode) {
    return new RowMoves(CHAIN, mode, 1 << 20)
        .into(RoaringBitmap.bitmapOf(5, 10, (int) 4_000_000_000L), GRAVEYARD);
  }

  private static long at(long fragment, long offset) {
    return AddressMap.address(fragment, offset);
  }

  private static FragmentReuse.Fragment fragment(long id, long rows) {
    return FragmentReuse.Fragment.newBuilder().setId(id).setPhysicalRows(rows).build();
  }
}
