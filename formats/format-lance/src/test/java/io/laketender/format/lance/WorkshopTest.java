package io.laketender.format.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.page.Workshop;
import org.junit.jupiter.api.Test;

class WorkshopTest {
  private final Workshop workshop = Workshop.onOneThread();
  private final Workshop.Bench bench = workshop.newBench();
  private final Sink large = bench.borrow(4000);
  private final Sink small = bench.borrow(1000);

  @Test
  void lendsTheSmallestSpareBufferThatFitsEmptied() {
    small.fill(10, 1);
    bench.clear();

    assertThat(bench.borrow(500)).isSameAs(small);
    assertThat(small.size()).isZero();
    bench.clear();
    assertThat(bench.borrow(2000)).isSameAs(large);
  }

  @Test
  void growsTheLargestWhenNoneFits() {
    bench.clear();

    assertThat(bench.borrow(5000)).isSameAs(large);
    assertThat(large.capacity()).isBetween(5000, 6000);
  }

  @Test
  void neverLendsABufferThatIsInUse() {
    assertThat(workshop.newBench().borrow(500)).isNotIn(small, large);
  }
}
