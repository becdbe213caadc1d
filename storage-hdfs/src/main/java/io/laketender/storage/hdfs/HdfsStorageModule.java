package io.laketender.storage.hdfs;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.storage.StoreFactory.Settings;

/** Serves {@code hdfs://} locations, if a Hadoop client is on the class path. */
public final class HdfsStorageModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder.newMapBinder(binder(), String.class, StoreFactory.class)
        .addBinding("hdfs")
        .toInstance(new StoreFactory.BuiltIn(HdfsStorageModule::open));
  }

  private static ObjectStore open(Settings settings) {
    try {
      return HdfsStore.open(settings);
    } catch (NoClassDefFoundError e) {
      throw new LaketenderException(
          "hdfs:// needs a Hadoop client, but "
              + e.getMessage()
              + " is missing; add hadoop-client-api and hadoop-client-runtime to the class path",
          e);
    }
  }
}
