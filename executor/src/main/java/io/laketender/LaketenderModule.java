package io.laketender;

import com.google.inject.AbstractModule;
import com.google.inject.Key;
import com.google.inject.Module;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import com.google.inject.multibindings.MapBinder;
import com.google.inject.multibindings.Multibinder;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.TableFormat;
import io.laketender.executor.internal.run.Engine;
import io.laketender.executor.internal.runtime.Settings;
import io.laketender.executor.internal.storage.StoreRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Assembles a {@link Laketender} from the stores and formats that adapters have registered. */
final class LaketenderModule extends AbstractModule {
  private final Settings settings;
  private final Map<String, ObjectStore> ownStores;
  private final List<TableFormat> ownFormats;
  private final List<Module> adapters;

  LaketenderModule(
      Settings settings,
      Map<String, ObjectStore> ownStores,
      List<TableFormat> ownFormats,
      List<Module> adapters) {
    this.settings = settings;
    this.ownStores = Map.copyOf(ownStores);
    this.ownFormats = List.copyOf(ownFormats);
    this.adapters = List.copyOf(adapters);
  }

  // A plain provider, unlike a provider method, needs no bytecode generated at start-up.
  @Override
  protected void configure() {
    MapBinder.newMapBinder(binder(), String.class, StoreFactory.class);
    Multibinder.newSetBinder(binder(), TableFormat.class);
    adapters.forEach(this::install);
    Provider<Map<String, StoreFactory>> factories =
        getProvider(new Key<Map<String, StoreFactory>>() {});
    Provider<Set<TableFormat>> formats = getProvider(new Key<Set<TableFormat>>() {});
    Provider<Laketender> assembly = () -> assemble(factories.get(), formats.get());
    bind(Laketender.class).toProvider(assembly).in(Scopes.SINGLETON);
  }

  private Laketender assemble(Map<String, StoreFactory> factories, Set<TableFormat> formats) {
    return new Laketender(
        new Engine(
            Stream.concat(ownFormats.stream(), formats.stream()).toList(),
            new StoreRegistry(ownStores, factories, settings.storage()),
            settings));
  }
}
