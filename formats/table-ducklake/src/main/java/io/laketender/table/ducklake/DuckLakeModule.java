package io.laketender.table.ducklake;

import com.google.inject.AbstractModule;
import com.google.inject.multibindings.Multibinder;
import io.laketender.core.table.TableFormat;

/** Registers the DuckLake format. No JDBC driver is loaded until a lake is used. */
public final class DuckLakeModule extends AbstractModule {
  @Override
  protected void configure() {
    Multibinder.newSetBinder(binder(), TableFormat.class)
        .addBinding()
        .toInstance(new DuckLakeTableFormat());
  }
}
