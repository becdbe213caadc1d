package io.laketender.storage.local;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StoreFactory;

/** Serves plain paths and {@code file://} locations from local disk. */
public final class LocalStorageModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder.newMapBinder(binder(), String.class, StoreFactory.class)
        .addBinding(Location.LOCAL_SCHEME)
        .toInstance(new StoreFactory.BuiltIn(settings -> new LocalStore(settings.fsync())));
  }
}
