package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException.Kind;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FaultyStoreTest extends ObjectStoreContract {
  private final CountingStore reached = new CountingStore(new InMemoryStore());
  private final FaultyStore store = new FaultyStore(reached);

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected Location root() {
    return Location.parse("memory://bucket");
  }

  @Override
  protected Optional<AutoCloseable> denyDeleting(Location location) {
    store.on(Operation.DELETE).at(location::equals).fail();
    return Optional.of(store::heal);
  }

  @Test
  void onlyTheChosenCallsAreThrottled() {
    store.on(Operation.STAT).after(1).times(1).throttle();

    assertThat(store.stat(at("a"))).isEmpty();
    assertFails(Kind.TRANSIENT, at("b"), () -> store.stat(at("b")));
    assertThat(store.stat(at("c"))).isEmpty();
    assertThat(reached.locations(Operation.STAT)).containsExactly(at("a"), at("c"));
    assertThat(store.injected()).isOne();
  }

  @Test
  void aWriteWhoseReplyIsLostHasLanded() {
    store.on(Operation.PUT_IF_ABSENT).loseReply();

    assertFails(Kind.TRANSIENT, at("a"), () -> store.putIfAbsent(at("a"), randomBytes(3)));
    assertHolds(at("a"), randomBytes(3));
    assertThat(reached.bytes(Operation.READ)).isEqualTo(3);
    assertThat(reached.changes()).isOne();
  }

  @Test
  void nothingGetsThroughAfterACrash() {
    store.on(Operation.FINISH).crash();

    assertThatThrownBy(() -> put(at("a"), randomBytes(3))).hasMessageContaining("crash at FINISH");
    assertThatThrownBy(() -> store.delete(List.of(at("a"))))
        .hasMessageContaining("crash at DELETE");
    store.heal();
    assertThat(listed(at(""))).isEmpty();
  }

  @Test
  void aRivalCanGetInFirst() {
    store.on(Operation.PUT_IF_ABSENT).times(1).first(() -> put(at("a"), randomBytes(1)));

    assertThat(store.putIfAbsent(at("a"), randomBytes(2))).isFalse();
  }
}
