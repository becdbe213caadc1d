package io.laketender.storage.s3;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.StoreFactory;
import java.util.List;

/** Serves {@code s3://} locations, and Hadoop's spellings of them. */
public final class S3StorageModule extends AbstractModule {
  static final List<String> SCHEMES = List.of("s3", "s3a", "s3n");

  @Override
  protected void configure() {
    MapBinder<String, StoreFactory> stores =
        MapBinder.newMapBinder(binder(), String.class, StoreFactory.class);
    for (String scheme : SCHEMES) {
      stores.addBinding(scheme).toInstance(settings -> S3Store.open(settings.storageOptions()));
    }
    stores
        .addBinding("s3+ddb")
        .toInstance(
            settings -> {
              throw new LaketenderException(
                  "s3+ddb:// is not supported: its writers commit through DynamoDB, so a commit"
                      + " made on S3 alone could be overwritten by theirs; move every writer to"
                      + " s3:// first");
            });
  }
}
