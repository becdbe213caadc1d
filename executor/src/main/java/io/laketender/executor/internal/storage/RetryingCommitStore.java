package io.laketender.executor.internal.storage;

import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import io.laketender.executor.internal.concurrent.Backoff;
import java.util.List;
import java.util.Optional;

/** Tries again after a transient failure. It does not own the store, so does not close it. */
final class RetryingCommitStore implements CommitStore {
  private final CommitStore store;
  private final Retry retry;

  RetryingCommitStore(CommitStore store, Backoff backoff) {
    this.store = store;
    this.retry = new Retry(backoff);
  }

  @Override
  public Optional<Entry> latest(Location table) {
    return retry.request(table, () -> store.latest(table));
  }

  @Override
  public List<Entry> list(Location table, long firstVersion) {
    return retry.request(table, () -> store.list(table, firstVersion));
  }

  @Override
  public boolean putIfAbsent(Location table, Entry entry) {
    return retry.conditionalWrite(table, () -> store.putIfAbsent(table, entry));
  }

  @Override
  public void replace(Location table, Entry entry) {
    retry.run(() -> store.replace(table, entry), () -> 0);
  }

  @Override
  public void remove(Location table, long version) {
    retry.run(() -> store.remove(table, version), () -> 0);
  }
}
