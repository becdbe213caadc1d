package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InMemoryStoreTest extends ObjectStoreContract {
  private final FaultyStore store = new FaultyStore(new InMemoryStore());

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
  void objectsAreAsOldAsTheClockSays() {
    ManualClock clock = new ManualClock(Instant.EPOCH);
    InMemoryStore timed = new InMemoryStore(clock);
    clock.advance(Duration.ofSeconds(8));
    timed.put(at("file"), new byte[0]);

    assertThat(timed.stat(at("file")).map(ObjectInfo::modified)).contains(Instant.ofEpochSecond(8));
  }
}
