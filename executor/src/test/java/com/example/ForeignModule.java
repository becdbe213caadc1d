package com.example;

import com.google.inject.AbstractModule;

/** Another library's module, listed under the same service. Installing it fails the injector. */
public final class ForeignModule extends AbstractModule {
  @Override
  protected void configure() {
    addError("a foreign module was installed");
  }
}
