package io.laketender;

import com.google.inject.AbstractModule;
import com.google.inject.Key;
import com.google.inject.Provider;
import com.google.inject.multibindings.OptionalBinder;
import io.laketender.core.Cluster;
import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunListener;
import io.laketender.core.storage.DeleteLimiter;
import io.laketender.executor.internal.concurrent.Ticker;
import io.laketender.executor.internal.event.Listeners;
import io.laketender.executor.internal.runtime.Memory;
import io.laketender.executor.internal.runtime.Settings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds the settings. What the builder leaves open is taken from the injector, if it is there. */
final class SettingsModule extends AbstractModule {
  private final Memory memory;
  private final Path temporaryFolder;
  private final Optional<Cluster> cluster;
  private final Optional<Clock> clock;
  private final Optional<DeleteLimiter> deleteLimiter;
  private final List<RunListener> listeners;

  SettingsModule(
      Memory memory,
      Path temporaryFolder,
      Optional<Cluster> cluster,
      Optional<Clock> clock,
      Optional<DeleteLimiter> deleteLimiter,
      List<RunListener> listeners) {
    this.memory = memory;
    this.temporaryFolder = temporaryFolder;
    this.cluster = cluster;
    this.clock = clock;
    this.deleteLimiter = deleteLimiter;
    this.listeners = List.copyOf(listeners);
  }

  @Override
  protected void configure() {
    Provider<Optional<Clock>> boundClock = optional(Clock.class, new Key<>() {});
    Provider<Optional<DeleteLimiter>> boundLimiter = optional(DeleteLimiter.class, new Key<>() {});
    Provider<Optional<RunListener>> boundListener = optional(RunListener.class, new Key<>() {});
    Provider<Optional<ProgressListener>> boundProgress =
        optional(ProgressListener.class, new Key<>() {});
    Provider<Settings> settings =
        () -> {
          List<RunListener> all = new ArrayList<>(listeners);
          boundListener.get().ifPresent(all::add);
          boundProgress.get().map(RunListener::of).ifPresent(all::add);
          return new Settings(
              memory,
              temporaryFolder,
              deleteLimiter.or(boundLimiter::get).orElse(objects -> {}),
              new Listeners(all),
              clock.or(boundClock::get).orElse(Clock.systemUTC()),
              Ticker.SYSTEM,
              cluster);
        };
    bind(Settings.class).toProvider(settings);
  }

  /** With no default set, this takes a plain binding of the type rather than clashing with it. */
  private <T> Provider<Optional<T>> optional(Class<T> type, Key<Optional<T>> key) {
    OptionalBinder.newOptionalBinder(binder(), type);
    return getProvider(key);
  }
}
