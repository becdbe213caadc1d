package io.laketender.core.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SpareArraysTest {
  private static final int SIZE = 1 << 20;

  @Test
  void anArrayServesOneTakerWhomItFitsAndShowsNothingOfItsPast() {
    byte[] used = new byte[SIZE];
    Arrays.fill(used, (byte) 7);
    SpareArrays.giveBack(used);

    assertThat(SpareArrays.take(SIZE + 1, SIZE + 1).length).isEqualTo(SIZE + 1);
    assertThat(SpareArrays.take(SIZE - 1, SIZE - 1).length).isEqualTo(SIZE - 1);
    assertThat(SpareArrays.take(SIZE - 1, SIZE) == used).as("it serves again").isTrue();
    assertThat(Arrays.mismatch(used, new byte[SIZE])).as("first old byte").isEqualTo(-1);
    assertThat(SpareArrays.take(SIZE, SIZE) == used).as("it serves twice").isFalse();
  }
}
