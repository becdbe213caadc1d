package io.laketender.storage.gcs;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.storage.StoreFactory;
import java.util.List;

/** Serves {@code gs://} locations, and DuckDB's {@code gcs://} spelling of them. */
public final class GcsStorageModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder<String, StoreFactory> stores =
        MapBinder.newMapBinder(binder(), String.class, StoreFactory.class);
    for (String scheme : List.of("gs", "gcs")) {
      stores.addBinding(scheme).toInstance(settings -> GcsStore.open(settings.storageOptions()));
    }
  }
}
