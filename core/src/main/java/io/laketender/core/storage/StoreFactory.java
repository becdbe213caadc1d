package io.laketender.core.storage;

import java.util.Map;

/** Opens the store for one URI scheme, the first time that a location needs it. */
@FunctionalInterface
public interface StoreFactory {
  /** A new store, which the {@code Laketender} closes. */
  ObjectStore open(Settings settings);

  /**
   * The factory of an adapter that comes with Laketender. It serves its scheme only as long as no
   * other factory or store is registered for that.
   */
  record BuiltIn(StoreFactory factory) implements StoreFactory {
    @Override
    public ObjectStore open(Settings settings) {
      return factory.open(settings);
    }
  }

  /**
   * How stores are to be opened.
   *
   * @param storageOptions under Lance's key names, such as {@code aws_endpoint}; they may hold
   *     secrets
   * @param fsync whether writes must survive a power cut, where the store has the choice
   */
  record Settings(Map<String, String> storageOptions, boolean fsync) {
    public Settings {
      storageOptions = Map.copyOf(storageOptions);
    }

    @Override
    public String toString() {
      return "Settings[" + storageOptions.keySet() + ", fsync=" + fsync + "]";
    }
  }
}
