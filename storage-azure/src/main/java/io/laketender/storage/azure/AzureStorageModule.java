package io.laketender.storage.azure;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.storage.StoreFactory;
import java.util.List;
import java.util.Map;

/** Serves {@code az://} and {@code abfss://} locations, and their other spellings. */
public final class AzureStorageModule extends AbstractModule {
  static final List<String> SCHEMES = List.of("az", "azure", "abfs", "abfss");

  /**
   * The settings that this process works with and that are no secret, whether they come from {@code
   * storageOptions} or its environment. With them another process reaches the same account.
   */
  public static Map<String, String> settingsInForce(
      Map<String, String> storageOptions, Map<String, String> environment) {
    return new AzureOptions(storageOptions, environment).withoutCredentials();
  }

  @Override
  protected void configure() {
    MapBinder<String, StoreFactory> stores =
        MapBinder.newMapBinder(binder(), String.class, StoreFactory.class);
    for (String scheme : SCHEMES) {
      stores
          .addBinding(scheme)
          .toInstance(
              new StoreFactory.BuiltIn(
                  settings -> AzureStore.open(settings.storageOptions(), System.getenv())));
    }
  }
}
