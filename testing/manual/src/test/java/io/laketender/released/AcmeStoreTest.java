package io.laketender.released;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.testkit.ObjectStoreContract;

class AcmeStoreTest extends ObjectStoreContract {
  private final ObjectStore store = new AcmeStore(new AcmeClient());

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected Location root() {
    return Location.parse("acme://bucket/scratch");
  }
}
