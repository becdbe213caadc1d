package io.laketender.table.lance;

import com.google.inject.AbstractModule;
import com.google.inject.Provider;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.OptionalBinder;
import io.laketender.core.table.TableFormat;
import io.laketender.table.lance.index.IndexMaintainer;

/** Registers the Lance table format. It is found on the class path without being named. */
public final class LanceModule extends AbstractModule {
  @Override
  protected void configure() {
    OptionalBinder.newOptionalBinder(binder(), IndexMaintainer.class)
        .setDefault()
        .toInstance(IndexMaintainer.ABSENT);
    Provider<IndexMaintainer> maintainer = getProvider(IndexMaintainer.class);
    Provider<TableFormat> format = () -> new LanceTableFormat(maintainer.get());
    Multibinder.newSetBinder(binder(), TableFormat.class).addBinding().toProvider(format);
  }
}
