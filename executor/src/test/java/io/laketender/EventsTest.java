package io.laketender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunEvent.Deleted.Reason;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.WatchReport;
import io.laketender.core.storage.Location;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.testkit.Operation;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventsTest {
  private static final Options KEEP_NOTHING =
      Options.none().withText(CommonOptions.OLDER_THAN, "0");

  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd");
  private final List<RunEvent> events = new CopyOnWriteArrayList<>();

  @Test
  void tellsOfTheCommitTheExpiryAndEachDeleteInOrder() {
    Set<Location> replaced = table.storedFiles();

    try (Laketender tender = tender(events::add)) {
      tender.open(FakeLake.TARGET).optimize(KEEP_NOTHING).requireSuccess();
    }

    events.removeIf(RunEvent.Progressed.class::isInstance);
    RunEvent.Origin origin =
        new RunEvent.Origin(events.get(0).origin().runId(), "events", OptionalLong.of(3));
    assertThat(events.get(0))
        .isEqualTo(
            new RunEvent.Committed(
                origin, "events", RunEvent.Committed.Reason.COMPACTION, 2, 1, 4));
    assertThat(events.get(1))
        .isInstanceOfSatisfying(
            RunEvent.Expired.class,
            expiry -> assertThat(expiry.versions()).containsExactly(1L, 2L));
    assertThat(events.subList(2, 4))
        .containsExactlyInAnyOrderElementsOf(
            replaced.stream()
                .map(file -> new RunEvent.Deleted(origin, file, Reason.UNREFERENCED, 2))
                .toList());
    assertThat(events.subList(4, events.size()))
        .containsExactly(new RunEvent.DeletedRound(origin, 2, 4));
  }

  @Test
  void aWatcherTellsOfEachTableOnceItsWorkIsDone() {
    try (Laketender tender = tender(events::add)) {
      Options eager = Options.none().with(Watcher.MIN_FRAGMENTS_SAVED, 1L);
      WatchReport poll = tender.watcher(List.of(FakeLake.TARGET), eager).poll();

      assertThat(of(RunEvent.Polled.class))
          .extracting(RunEvent.Polled::table)
          .hasSize(1)
          .isEqualTo(poll.tables());
      assertThat(of(RunEvent.Committed.class)).hasSize(1);
      assertThat(events).last().isInstanceOf(RunEvent.Polled.class);
    }
  }

  @Test
  void tellsOfDiscardedOutputAndOfTheFailureButOfNoCommit() {
    table.aroundCommit =
        commit -> {
          throw new LaketenderException("refused");
        };

    try (Laketender tender = tender(events::add)) {
      tender.open(FakeLake.TARGET).compact();
    }

    assertThat(of(RunEvent.Committed.class)).isEmpty();
    assertThat(of(RunEvent.Deleted.class))
        .extracting(RunEvent.Deleted::reason)
        .containsExactly(Reason.DISCARDED);
    assertThat(of(RunEvent.Failed.class))
        .extracting(failed -> failed.failure().message())
        .containsExactly("events: refused");
  }

  @Test
  void tellsOfNoDeleteThatFailedOrThatADryRunOnlyPlans() {
    try (Laketender tender = tender(events::add)) {
      tender.open(FakeLake.TARGET).optimize(KEEP_NOTHING.with(CommonOptions.DRY_RUN, true));
      assertThat(events).isEmpty();
      lake.faults.on(Operation.DELETE).fail();
      assertThat(tender.open(FakeLake.TARGET).optimize(KEEP_NOTHING).failures()).isNotEmpty();
    }

    assertThat(of(RunEvent.Deleted.class)).isEmpty();
  }

  @Test
  void aListenerThatThrowsHarmsNeitherTheRunNorTheOtherListeners() {
    try (Laketender tender =
        builder()
            .listener(
                progress -> {
                  throw new IllegalStateException("the gauge is down");
                })
            .runListener(
                event -> {
                  throw new AssertionError("the audit is down");
                })
            .runListener(events::add)
            .build()) {
      tender.open(FakeLake.TARGET).optimize(KEEP_NOTHING).requireSuccess();
    }

    assertThat(table.read()).containsExactly("abcd");
    assertThat(of(RunEvent.Deleted.class)).hasSize(2);
  }

  @Test
  void closingCancelsACallAndWaitsUntilItHasTidiedUp() {
    CompletableFuture<Void> written = new CompletableFuture<>();
    Laketender tender =
        builder()
            .listener(
                progress -> {
                  if (progress.done() == progress.total()) {
                    written.complete(null);
                    Ticker.SYSTEM.sleep(Duration.ofHours(1));
                  }
                })
            .build();
    Maintenance target = tender.open(FakeLake.TARGET);
    CompletableFuture<Boolean> leftInterrupted =
        CompletableFuture.supplyAsync(
            () -> {
              assertThatThrownBy(target::compact).isInstanceOf(CancellationException.class);
              return Thread.interrupted();
            },
            call -> new Thread(call).start());
    written.join();

    tender.close();

    assertThat(table.storedFiles()).hasSize(2);
    assertThat(table.closes).hasValue(1);
    assertThat(leftInterrupted.join()).isFalse();
  }

  @Test
  void aListenerMayCloseWithoutWaitingForItself() {
    AtomicReference<Laketender> tender = new AtomicReference<>();
    tender.set(
        builder()
            .listener(
                progress -> {
                  if (progress.done() > 0) {
                    tender.get().close();
                  }
                })
            .build());

    assertThatThrownBy(() -> tender.get().open(FakeLake.TARGET).compact())
        .isInstanceOf(CancellationException.class);
    assertThat(table.storedFiles()).hasSize(2);
    assertThat(table.closes).hasValue(1);
  }

  @Test
  void closingEndsAWatcher() {
    Laketender tender = tender(events::add);

    tender.watcher(List.of(FakeLake.TARGET), Options.none()).run(poll -> tender.close());

    assertThat(Thread.interrupted()).isFalse();
    assertThat(table.closes).hasValue(1);
  }

  private <T> List<T> of(Class<T> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private Laketender tender(RunListener listener) {
    return builder().runListener(listener).build();
  }

  private Laketender.Builder builder() {
    return Laketender.builder().format(lake).store("mem", lake.faults).clock(lake.clock);
  }
}
