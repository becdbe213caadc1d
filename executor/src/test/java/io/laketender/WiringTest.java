package io.laketender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Binder;
import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.multibindings.MapBinder;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.OptionalBinder;
import io.laketender.core.Maintenance;
import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.DeleteLimiter;
import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.StoreDecorator;
import io.laketender.core.storage.StoreFactory;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an embedder can put in place of the defaults. */
class WiringTest {
  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd");
  private final InMemoryStore own = new InMemoryStore();

  @Test
  void takesTheClockTheLimiterTheListenersAndDecoratorsFromTheInjector() {
    AtomicInteger permits = new AtomicInteger();
    List<RunEvent> events = new CopyOnWriteArrayList<>();
    List<ProgressListener.Progress> progress = new CopyOnWriteArrayList<>();
    List<CountingStore> decorated = new ArrayList<>();
    Module module =
        binder -> {
          binder.bind(Clock.class).toInstance(lake.clock);
          binder.bind(DeleteLimiter.class).toInstance(permits::addAndGet);
          binder.bind(ProgressListener.class).toInstance(progress::add);
          OptionalBinder.newOptionalBinder(binder, RunListener.class)
              .setBinding()
              .toInstance(events::add);
          Multibinder.newSetBinder(binder, StoreDecorator.class)
              .addBinding()
              .toInstance(
                  store -> {
                    decorated.add(new CountingStore(store));
                    return decorated.get(0);
                  });
        };

    try (Laketender tender =
        inject(Laketender.builder().store("mem", lake.disk).format(lake), module)) {
      Maintenance target = tender.open(FakeLake.TARGET);
      target.optimize().requireSuccess();
      assertThat(table.versions()).as("by the bound clock nothing is old yet").hasSize(3);
      lake.clock.advance(Duration.ofDays(8));
      target.cleanup().requireSuccess();
    }

    assertThat(table.versions()).hasSize(1);
    assertThat(progress).isNotEmpty();
    assertThat(events)
        .filteredOn(RunEvent.Deleted.class::isInstance)
        .isNotEmpty()
        .hasSize(permits.get());
    assertThat(decorated)
        .singleElement()
        .satisfies(store -> assertThat(store.calls(Operation.DELETE)).isPositive());
  }

  @Test
  void theBuildersOwnLimiterOutranksTheInjectors() {
    AtomicInteger permits = new AtomicInteger();
    Module module =
        binder -> binder.bind(DeleteLimiter.class).toInstance(objects -> permits.addAndGet(100));

    try (Laketender tender =
        inject(Laketender.builder().store("mem", own).deleteLimiter(permits::addAndGet), module)) {
      tender.store().delete(List.of(Location.parse("mem://bucket/file")));
    }

    assertThat(permits).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"store", "factory", "bound before", "bound after"})
  void anOwnS3StoreServesHadoopsSpellingsToo(String way) {
    Module mine = binder -> stores(binder).addBinding("s3").toInstance(settings -> own);
    Laketender.Builder builder = Laketender.builder().module(WiringTest::bindBuiltInS3);
    own.put(Location.parse("s3://bucket/folder/file"), new byte[3]);

    try (Laketender tender =
        switch (way) {
          case "store" -> builder.store("s3", own).build();
          case "factory" -> builder.storeFactory("s3", settings -> own).build();
          case "bound before" ->
              Guice.createInjector(mine, builder.toModule()).getInstance(Laketender.class);
          default -> inject(builder, mine);
        }) {
      for (String scheme : List.of("s3", "s3a", "s3n")) {
        Location file = Location.parse(scheme + "://bucket/folder/file");
        assertThat(tender.store().list(file.parent()))
            .extracting(ObjectInfo::location)
            .containsExactly(file);
        assertThat(tender.store().canonical(file).scheme()).isEqualTo("s3");
      }
    }
  }

  @Test
  void refusesTwoOwnStoresForOneScheme() {
    Module second = binder -> stores(binder).addBinding("s3").toInstance(settings -> lake.disk);

    assertThatThrownBy(
            () -> inject(Laketender.builder().storeFactory("s3", settings -> own), second))
        .hasMessageContaining("two stores are registered for s3://");
  }

  @Test
  void opensAStoreForATargetsOwnOptionsAndClosesItWithTheTarget() {
    List<Map<String, String>> openings = new ArrayList<>();
    AtomicInteger closes = new AtomicInteger();
    StoreFactory factory =
        settings -> {
          openings.add(settings.storageOptions());
          return new ForwardingStore(lake.disk) {
            @Override
            public void close() {
              closes.incrementAndGet();
            }
          };
        };
    Map<String, String> shared = Map.of("aws_region", "north", "aws_session_token", "ours");

    try (Laketender tender =
        Laketender.builder()
            .format(lake)
            .storeFactory("mem", factory)
            .storageOptions(shared)
            .build()) {
      try (Maintenance target =
          tender.open(FakeLake.TARGET, Map.of("aws_access_key_id", "theirs"))) {
        target.verify().requireSuccess();
      }
      assertThat(closes).hasValue(1);
      tender.open(FakeLake.TARGET, Map.of("aws_region", "south")).verify().requireSuccess();
    }

    assertThat(closes).hasValue(2);
    assertThat(openings)
        .containsExactly(
            Map.of("aws_region", "north", "aws_access_key_id", "theirs"),
            Map.of("aws_region", "south", "aws_session_token", "ours"));
  }

  @Test
  void neverDropsATargetsOptionsOnAReadyMadeStore() {
    try (Laketender tender = Laketender.builder().format(lake).store("mem", lake.disk).build()) {
      assertThatThrownBy(
              () ->
                  tender
                      .open(FakeLake.TARGET, Map.of("token", "theirs"))
                      .compact()
                      .requireSuccess())
          .hasMessageContaining("register it with storeFactory");
    }
  }

  @Test
  void takesAnIntForACount() {
    assertThat(Options.none().with(CommonOptions.NUM_THREADS, 4).get(CommonOptions.NUM_THREADS))
        .contains(4L);
  }

  private static void bindBuiltInS3(Binder binder) {
    for (String scheme : List.of("s3", "s3a", "s3n")) {
      stores(binder)
          .addBinding(scheme)
          .toInstance(new StoreFactory.BuiltIn(settings -> new InMemoryStore()));
    }
  }

  private static MapBinder<String, StoreFactory> stores(Binder binder) {
    return MapBinder.newMapBinder(binder, String.class, StoreFactory.class);
  }

  private static Laketender inject(Laketender.Builder builder, Module module) {
    return Guice.createInjector(builder.toModule(), module).getInstance(Laketender.class);
  }
}
