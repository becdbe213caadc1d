package io.laketender;

import com.google.inject.AbstractModule;
import com.google.inject.Key;
import com.google.inject.Module;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import com.google.inject.multibindings.Multibinder;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Settings;
import io.laketender.executor.internal.storage.StoreRegistry;
import java.util.List;
import java.util.Set;

/** Assembles a {@link Laketender} from the formats, the stores and the settings that are bound. */
final class LaketenderModule extends AbstractModule {
  private final List<TableFormat> ownFormats;
  private final List<Module> adapters;

  LaketenderModule(List<TableFormat> ownFormats, List<Module> adapters) {
    this.ownFormats = List.copyOf(ownFormats);
    this.adapters = List.copyOf(adapters);
  }

  // A plain provider, unlike a provider method, needs no bytecode generated at start-up.
  @Override
  protected void configure() {
    Multibinder<TableFormat> registered =
        Multibinder.newSetBinder(binder(), TableFormat.class).permitDuplicates();
    ownFormats.forEach(format -> registered.addBinding().toInstance(format));
    adapters.forEach(this::install);

    Provider<Set<TableFormat>> formats = getProvider(new Key<Set<TableFormat>>() {});
    Provider<StoreRegistry> stores = getProvider(StoreRegistry.class);
    Provider<Settings> settings = getProvider(Settings.class);
    Provider<Laketender> tender =
        () -> new Laketender(new Engine(List.copyOf(formats.get()), stores.get(), settings.get()));
    bind(Laketender.class).toProvider(tender).in(Scopes.SINGLETON);
  }
}
