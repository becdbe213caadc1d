package io.laketender.commit.dynamodb;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.MapBinder;
import io.laketender.core.storage.CommitStoreFactory;

/** Serves Lance tables at {@code s3+ddb://bucket/path?ddbTableName=NAME}. */
public final class DynamoDbModule extends AbstractModule {
  @Override
  protected void configure() {
    MapBinder.newMapBinder(binder(), String.class, CommitStoreFactory.class)
        .addBinding("s3+ddb")
        .toInstance(
            (parameters, options) ->
                DynamoDbCommitStore.open(parameters, options, System.getenv()));
  }
}
