package io.laketender.testkit;

import io.laketender.core.storage.CommitStore;

class InMemoryCommitStoreTest extends CommitStoreContract {
  private final CommitStore store = new InMemoryCommitStore();

  @Override
  protected CommitStore store() {
    return store;
  }
}
