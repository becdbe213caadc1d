package io.laketender.core.storage;

/**
 * Wraps every store, built in or not, such as to trace or audit it. It sits below the retries and
 * the limit on deletes, so it sees each request that the store gets. See {@link ForwardingStore}.
 */
@FunctionalInterface
public interface StoreDecorator {
  /** Called once for each store that is put to use. */
  ObjectStore decorate(ObjectStore store);
}
