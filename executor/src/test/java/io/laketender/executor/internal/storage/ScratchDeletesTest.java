package io.laketender.executor.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.fake.FakeTicker;
import io.laketender.executor.internal.concurrent.Backoff;
import io.laketender.executor.internal.concurrent.RateLimiter;
import io.laketender.testkit.InMemoryStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ScratchDeletesTest {
  private static final Location FOLDER = Location.parse("mem://bucket/table");

  private final InMemoryStore disk = new InMemoryStore();
  private final FakeTicker ticker = new FakeTicker();

  @Test
  void theScratchObjectOfAStoresCheckWaitsForTheLimiter() {
    ObjectStore store =
        new RetryingStore(
            new CheckingStore(),
            new DeleteThrottle(new RateLimiter(1, ticker), ticker),
            new Backoff(ticker));
    store.delete(List.of(FOLDER.resolve("old")));

    store.putIfAbsent(FOLDER.resolve("commit"), new byte[1]);

    assertThat(ticker.elapsed()).isEqualTo(Duration.ofSeconds(1));
    assertThat(disk.list(FOLDER).map(ObjectInfo::location))
        .containsExactly(FOLDER.resolve("commit"));
  }

  private final class CheckingStore extends DelegatingStore {
    @Override
    protected ObjectStore storeFor(Location location) {
      return disk;
    }

    @Override
    public void checkPutIfAbsent(Location location, Consumer<Location> discard) {
      disk.put(FOLDER.resolve("scratch"), new byte[1]);
      discard.accept(FOLDER.resolve("scratch"));
    }

    @Override
    public Map<Location, StorageException> delete(List<Location> locations) {
      return disk.delete(locations);
    }
  }
}
