package io.laketender;

import com.google.inject.AbstractModule;
import com.google.inject.Key;
import com.google.inject.Provider;
import com.google.inject.multibindings.MapBinder;
import com.google.inject.multibindings.Multibinder;
import io.laketender.core.storage.CommitStoreFactory;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreDecorator;
import io.laketender.core.storage.StoreFactory;
import io.laketender.executor.internal.storage.StoreCatalog;
import io.laketender.executor.internal.storage.StoreRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the stores and their decorators: the builder's, and all that are registered elsewhere. */
final class StorageModule extends AbstractModule {
  private final StoreFactory.Settings settings;
  private final Map<String, ObjectStore> stores;
  private final Map<String, StoreFactory> factories;
  private final Map<String, CommitStoreFactory> commitFactories;
  private final List<StoreDecorator> decorators;

  StorageModule(
      StoreFactory.Settings settings,
      Map<String, ObjectStore> stores,
      Map<String, StoreFactory> factories,
      Map<String, CommitStoreFactory> commitFactories,
      List<StoreDecorator> decorators) {
    this.settings = settings;
    this.stores = Map.copyOf(stores);
    this.factories = Map.copyOf(factories);
    this.commitFactories = Map.copyOf(commitFactories);
    this.decorators = List.copyOf(decorators);
  }

  @Override
  protected void configure() {
    // An own store and a built-in one may share a scheme; the catalog chooses between them.
    MapBinder<String, StoreFactory> byScheme =
        MapBinder.newMapBinder(binder(), String.class, StoreFactory.class).permitDuplicates();
    factories.forEach((scheme, factory) -> byScheme.addBinding(scheme).toInstance(factory));
    Multibinder<StoreDecorator> wrappers = Multibinder.newSetBinder(binder(), StoreDecorator.class);
    decorators.forEach(decorator -> wrappers.addBinding().toInstance(decorator));

    Provider<Map<String, Set<StoreFactory>>> registered =
        getProvider(new Key<Map<String, Set<StoreFactory>>>() {});
    Provider<Set<StoreDecorator>> allDecorators = getProvider(new Key<Set<StoreDecorator>>() {});
    MapBinder.newMapBinder(binder(), String.class, CommitStoreFactory.class);
    Provider<Map<String, CommitStoreFactory>> boundCommitFactories =
        getProvider(new Key<Map<String, CommitStoreFactory>>() {});
    Provider<StoreRegistry> registry =
        () ->
            new StoreRegistry(
                StoreCatalog.of(stores, registered.get(), List.copyOf(allDecorators.get())),
                underOwn(boundCommitFactories.get()),
                settings);
    bind(StoreRegistry.class).toProvider(registry);
  }

  private Map<String, CommitStoreFactory> underOwn(Map<String, CommitStoreFactory> bound) {
    Map<String, CommitStoreFactory> all = new HashMap<>(bound);
    all.putAll(commitFactories);
    return all;
  }
}
