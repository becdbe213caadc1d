package io.laketender.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.internal.storage.DelegatingStore;
import io.laketender.testkit.Operation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StorageRetryTest {
  private static final Location FOLDER = Location.parse("mem://bucket/folder");
  private static final Location FILE = FOLDER.resolve("file");

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final ObjectStore store = lake.engine().newResources().store();

  @ParameterizedTest
  @EnumSource(Operation.class)
  void ridesOutThrottlingAndLostRepliesOfAnyCall(Operation operation) {
    lake.faults.on(operation).times(2).throttle();
    lake.faults.on(operation).times(1).loseReply();
    Location copy = FOLDER.resolve("copy");

    store.putIfAbsent(FILE, new byte[] {1, 2, 3});
    try (ObjectWriter writer = store.create(copy)) {
      writer.write(ByteBuffer.wrap(new byte[] {9}));
      writer.append(store, FILE, 1, 2);
      writer.finish();
    }
    assertThat(store.delete(List.of(FILE))).isEmpty();

    assertThat(store.list(FOLDER)).containsExactly(store.stat(copy).orElseThrow());
    assertThat(store.readAll(copy)).containsExactly(9, 2, 3);
    assertThat(lake.faults.injected()).isEqualTo(3);
  }

  @Test
  void fillsABufferOnceWhenAReadIsRepeated() {
    lake.disk.put(FILE, new byte[] {1, 2, 3});
    lake.faults.on(Operation.READ).times(1).loseReply();
    ByteBuffer buffer = ByteBuffer.allocate(3).put((byte) 9);

    store.read(FILE, 1, buffer);

    assertThat(buffer.array()).containsExactly(9, 2, 3);
    assertThat(buffer.hasRemaining()).isFalse();
  }

  @Test
  void backsOffForAboutTenSecondsAndThenGivesUp() {
    lake.faults.onAnyCall().throttle();

    assertThatThrownBy(() -> store.stat(FILE)).hasMessageContaining("injected throttling");
    assertThat(lake.faults.injected()).isEqualTo(9);
    assertThat(lake.ticker.elapsed()).isBetween(Duration.ofSeconds(6), Duration.ofSeconds(13));
  }

  @Test
  void doesNotMultiplyTheTriesOfAReadInsideAnAppend() {
    lake.faults.on(Operation.READ).throttle();

    try (ObjectWriter writer = store.create(FOLDER.resolve("copy"))) {
      assertThatThrownBy(() -> writer.append(store, FILE, 0, 1))
          .hasMessageContaining("injected throttling");
    }
    assertThat(lake.faults.injected()).isEqualTo(9);
  }

  @Test
  void givesUpOnASilentStoreAfterTwoTriesAndThenStopsWaitingForIt() {
    AtomicInteger requests = new AtomicInteger();
    lake.faults
        .onAnyCall()
        .at(
            location -> {
              requests.incrementAndGet();
              lake.ticker.sleep(Duration.ofSeconds(30));
              return true;
            })
        .throttle();

    assertThatThrownBy(() -> store.putIfAbsent(FILE, new byte[1])).hasMessageContaining("injected");
    assertThat(requests).hasValue(2);
    assertThatThrownBy(() -> store.readAll(FILE)).hasMessageContaining("injected");
    assertThat(requests).as("the commit is still read back").hasValue(4);

    Location other = FOLDER.resolve("other");
    assertThatThrownBy(() -> store.stat(other)).hasMessageStartingWith(other + ": injected");
    assertThatThrownBy(() -> store.list(FOLDER)).hasMessageContaining("injected");
    assertThat(store.delete(List.of(FILE, other))).containsOnlyKeys(FILE, other);
    assertThat(requests).hasValue(4);

    lake.ticker.sleep(Duration.ofSeconds(30));
    assertThatThrownBy(() -> store.stat(FILE)).hasMessageContaining("injected");
    assertThat(requests).as("it is tried again after a rest").hasValue(6);
  }

  @Test
  void anInterruptEndsTheTries() {
    lake.faults
        .onAnyCall()
        .at(
            location -> {
              Thread.currentThread().interrupt();
              return true;
            })
        .throttle();

    try {
      assertThatThrownBy(() -> store.stat(FILE)).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(lake.faults.injected()).isEqualTo(1);
  }

  @Test
  void doesNotRepeatAPermanentFailure() {
    lake.faults.onAnyCall().fail();

    assertThatThrownBy(() -> store.stat(FILE)).hasMessageContaining("injected failure");
    assertThat(store.delete(List.of(FILE))).containsOnlyKeys(FILE);
    assertThat(lake.faults.injected()).isEqualTo(2);
  }

  @Test
  void doesNotCallAPutRefusedIfAnEarlierTryMayHaveLanded() {
    lake.faults.on(Operation.PUT_IF_ABSENT).times(1).loseReply();
    lake.faults.on(Operation.PUT_IF_ABSENT).fail();

    assertThatThrownBy(() -> store.putIfAbsent(FILE, new byte[1]))
        .hasMessageContaining("a write got no answer")
        .isInstanceOfSatisfying(
            StorageException.class,
            e -> assertThat(e.kind()).isEqualTo(StorageException.Kind.TRANSIENT));
  }

  @Test
  void splitsADeleteIntoTheStoresBatchesAndRepeatsOnlyTheKeysThatFailed() {
    List<Location> files =
        IntStream.range(0, 250).mapToObj(index -> FOLDER.resolve("file" + index)).toList();
    files.forEach(file -> lake.disk.put(file, new byte[1]));
    lake.faults.on(Operation.DELETE).at(files.get(7)::equals).times(1).throttle();

    assertThat(store.delete(files)).isEmpty();

    assertThat(lake.disk.list(FOLDER)).isEmpty();
    assertThat(lake.calls.calls(Operation.DELETE)).isEqualTo(4);
    assertThat(lake.calls.locations(Operation.DELETE)).hasSize(251);
  }

  @Test
  void listsEachObjectOnceWhenAListingBreaksHalfway() {
    IntStream.range(0, 5)
        .forEach(index -> lake.disk.put(FOLDER.resolve("file" + index), new byte[1]));
    AtomicInteger listed = new AtomicInteger();
    ObjectStore breaking =
        new DelegatingStore() {
          @Override
          protected ObjectStore storeFor(Location location) {
            return lake.disk;
          }

          @Override
          public Stream<ObjectInfo> list(Location folder) {
            return super.list(folder)
                .peek(
                    object -> {
                      if (listed.incrementAndGet() == 4) {
                        throw new StorageException(
                            StorageException.Kind.TRANSIENT, folder, "reset", null);
                      }
                    });
          }

          @Override
          public Map<Location, StorageException> delete(List<Location> locations) {
            return lake.disk.delete(locations);
          }
        };

    try (Laketender tender = Laketender.builder().store("mem", breaking).build()) {
      assertThat(tender.store().list(FOLDER)).hasSize(5).doesNotHaveDuplicates();
    }
    assertThat(listed).hasValue(9);
  }
}
