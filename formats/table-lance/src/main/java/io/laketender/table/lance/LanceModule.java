package io.laketender.table.lance;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import io.laketender.core.table.TableFormat;

/** Registers the Lance table format. It is found on the class path without being named. */
public final class LanceModule extends AbstractModule {
  @Override
  protected void configure() {
    Multibinder.newSetBinder(binder(), TableFormat.class)
        .addBinding()
        .toInstance(new LanceTableFormat());
  }
}
