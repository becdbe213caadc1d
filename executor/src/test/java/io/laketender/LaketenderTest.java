package io.laketender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.AbstractModule;
import com.google.inject.Binder;
import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.multibindings.MapBinder;
import com.google.inject.multibindings.Multibinder;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.fake.FakeLake;
import io.laketender.executor.fake.FakeTable;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LaketenderTest {
  @RegisterExtension final FakeLake lake = new FakeLake();
  private final FakeTable table = lake.table("events").append("ab", "cd");
  private final List<StoreFactory.Settings> openings = new ArrayList<>();

  @Test
  void compactsThroughAStoreAndAFormatThatWerePassedIn() {
    try (Laketender tender = Laketender.builder().store("MEM", lake.disk).format(lake).build()) {
      tender.open(FakeLake.TARGET).optimize(Options.none());
    }

    assertThat(table.read()).containsExactly("abcd");
    assertThat(table.closes).hasValue(1);
  }

  @Test
  void opensAnAdaptersStoreOnFirstUseWithTheSettings() {
    try (Laketender tender =
        Laketender.builder()
            .module(this::register)
            .storageOption("region", "north")
            .fsync(false)
            .build()) {
      Maintenance target = tender.open(FakeLake.TARGET);
      assertThat(openings).isEmpty();

      target.compact(Options.none());
    }

    assertThat(openings)
        .containsExactly(new StoreFactory.Settings(Map.of("region", "north"), false));
  }

  @Test
  void prefersAStoreThatWasPassedInToAnAdapters() {
    try (Laketender tender =
        Laketender.builder().module(this::register).store("mem", lake.calls).build()) {
      tender.open(FakeLake.TARGET).compact(Options.none());
    }

    assertThat(openings).isEmpty();
    assertThat(lake.calls.calls(Operation.FINISH)).isOne();
  }

  @Test
  void livesInTheCallersOwnInjector() {
    Injector injector = Guice.createInjector(this::register, Laketender.builder().toModule());

    try (Laketender tender = injector.getInstance(Laketender.class)) {
      tender.open(FakeLake.TARGET).compact(Options.none());
      assertThat(injector.getInstance(Laketender.class)).isSameAs(tender);
    }

    assertThat(table.read()).containsExactly("abcd");
  }

  @Test
  void discoversOnlyItsOwnAdaptersAndOnlyIfAllowed() {
    Location file = Location.parse("listed://bucket/file");
    try (Laketender discovering = Laketender.builder().build();
        Laketender replacing = Laketender.builder().module(new ListedModule()).build();
        Laketender bare =
            Laketender.builder().discoverAdapters(false).store("mem", lake.disk).build()) {
      assertThat(discovering.store().stat(file)).isEmpty();
      assertThat(replacing.store().stat(file)).isEmpty();
      assertThatThrownBy(() -> bare.store().stat(file))
          .hasMessageStartingWith("no store serves listed://; use one of the schemes [mem]");
    }
  }

  @Test
  void refusesAnUnknownTargetWithoutQuotingIt() {
    try (Laketender tender = Laketender.builder().format(lake).build()) {
      assertThatThrownBy(() -> tender.open("ducklake:postgres:password=secret"))
          .isInstanceOf(InvalidOptionException.class)
          .hasMessageContaining("none of the formats [fake]")
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void refusesAnotherFormatsCalls() {
    assertThatThrownBy(() -> lake.open().as(Runnable.class))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessage("events is a fake target, which has no Runnable calls");
  }

  @Test
  void refusesUseAfterClosing() {
    Laketender tender = Laketender.builder().format(lake).build();
    Maintenance target = tender.open(FakeLake.TARGET);
    target.close();
    tender.close();

    assertThat(table.closes).hasValue(1);
    assertThatThrownBy(target::inspect).hasMessage("this target is closed");
    assertThatThrownBy(() -> tender.open(FakeLake.TARGET)).hasMessage("this Laketender is closed");
  }

  @Test
  void refusesLimitsOfZero() {
    assertThatThrownBy(() -> Laketender.builder().deleteRateLimit(0))
        .hasMessageStartingWith("delete_rate_limit cannot be 0");
    assertThatThrownBy(() -> Laketender.builder().memoryLimit(0))
        .hasMessageStartingWith("memory_limit cannot be 0");
  }

  private void register(Binder binder) {
    Multibinder.newSetBinder(binder, TableFormat.class).addBinding().toInstance(lake);
    MapBinder.newMapBinder(binder, String.class, StoreFactory.class)
        .addBinding("mem")
        .toInstance(
            settings -> {
              openings.add(settings);
              return lake.disk;
            });
  }

  /** An adapter that the test resources list as a service. */
  public static final class ListedModule extends AbstractModule {
    @Override
    protected void configure() {
      MapBinder.newMapBinder(binder(), String.class, StoreFactory.class)
          .addBinding("listed")
          .toInstance(settings -> new InMemoryStore());
    }
  }
}
