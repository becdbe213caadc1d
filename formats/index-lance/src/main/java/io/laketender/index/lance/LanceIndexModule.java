package io.laketender.index.lance;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.OptionalBinder;
import io.laketender.index.lance.internal.LanceIndexMaintainer;
import io.laketender.table.lance.index.IndexMaintainer;

/** Lets the Lance table format maintain indexes. It is found without being named. */
public final class LanceIndexModule extends AbstractModule {
  @Override
  protected void configure() {
    OptionalBinder.newOptionalBinder(binder(), IndexMaintainer.class)
        .setBinding()
        .toInstance(new LanceIndexMaintainer());
  }
}
