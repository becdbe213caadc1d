package io.laketender.storage.s3;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreFactory;
import java.util.List;
import java.util.Map;

/** Serves {@code s3://} locations, and the spellings that Hadoop and DuckDB have for them. */
public final class S3StorageModule extends AbstractModule {
  static final List<String> SCHEMES = List.of("s3", "s3a", "s3n", "r2");

  /**
   * The S3 settings that this process works with and that are no secret, whether they come from
   * {@code storageOptions}, its environment or its AWS profile. With them another process reaches
   * the same service and stores files in the same way.
   */
  public static Map<String, String> settingsInForce(
      Map<String, String> storageOptions, Map<String, String> environment) {
    return new S3Options(storageOptions, environment).withoutCredentials();
  }

  @Override
  protected void configure() {
    MapBinder<String, StoreFactory> stores =
        MapBinder.newMapBinder(binder(), String.class, StoreFactory.class);
    for (String scheme : SCHEMES) {
      stores
          .addBinding(scheme)
          .toInstance(
              new StoreFactory.BuiltIn(settings -> open(scheme, settings.storageOptions())));
    }
  }

  private static ObjectStore open(String scheme, Map<String, String> options) {
    if (scheme.equals("r2") && new S3Options(options, System.getenv()).endpoint().isEmpty()) {
      throw new InvalidOptionException(
          "r2:// names no account; set aws_endpoint to https://ACCOUNT.r2.cloudflarestorage.com");
    }
    return S3Store.open(options);
  }
}
