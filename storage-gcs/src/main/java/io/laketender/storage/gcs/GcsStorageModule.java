package io.laketender.storage.gcs;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.storage.StoreFactory;
import java.util.List;
import java.util.Map;

/** Serves {@code gs://} locations, and DuckDB's {@code gcs://} spelling of them. */
public final class GcsStorageModule extends AbstractModule {
  /**
   * The settings that this process works with and that are no secret, whether they come from {@code
   * storageOptions} or its environment. With them another process reaches the same service.
   */
  public static Map<String, String> settingsInForce(
      Map<String, String> storageOptions, Map<String, String> environment) {
    return new GcsOptions(storageOptions, environment).withoutCredentials();
  }

  @Override
  protected void configure() {
    MapBinder<String, StoreFactory> stores =
        MapBinder.newMapBinder(binder(), String.class, StoreFactory.class);
    for (String scheme : List.of("gs", "gcs")) {
      stores
          .addBinding(scheme)
          .toInstance(
              new StoreFactory.BuiltIn(settings -> GcsStore.open(settings.storageOptions())));
    }
  }
}
