package io.laketender.format.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.page.EncoderResources;
import org.junit.jupiter.api.Test;

class EncoderResourcesTest {
  private final EncoderResources resources = EncoderResources.onOneThread();
  private final EncoderResources.Lease lease = resources.newLease();
  private final Sink large = lease.borrow(4000);
  private final Sink small = lease.borrow(1000);

  @Test
  void lendsTheSmallestSpareBufferThatFitsEmptied() {
    small.fill(10, 1);
    lease.clear();

    assertThat(lease.borrow(500)).isSameAs(small);
    assertThat(small.size()).isZero();
    lease.clear();
    assertThat(lease.borrow(2000)).isSameAs(large);
  }

  @Test
  void growsTheLargestWhenNoneFits() {
    lease.clear();

    assertThat(lease.borrow(5000)).isSameAs(large);
    assertThat(large.capacity()).isBetween(5000, 6000);
  }

  @Test
  void neverLendsABufferThatIsInUse() {
    assertThat(resources.newLease().borrow(500)).isNotIn(small, large);
  }
}
