package io.laketender.executor.internal.storage;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreFactory;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The store of each scheme, opened on first use so that a run loads no SDK that it does not need.
 */
public final class StoreRegistry implements AutoCloseable {
  private final Map<String, ObjectStore> borrowed;
  private final Map<String, StoreFactory> factories;
  private final StoreFactory.Settings settings;
  private final Map<String, ObjectStore> opened = new ConcurrentHashMap<>();

  /**
   * A {@code borrowed} store outranks a factory of its scheme, and is left for its owner to close.
   */
  public StoreRegistry(
      Map<String, ObjectStore> borrowed,
      Map<String, StoreFactory> factories,
      StoreFactory.Settings settings) {
    this.borrowed = Map.copyOf(borrowed);
    this.factories = Map.copyOf(factories);
    this.settings = settings;
  }

  ObjectStore storeFor(String scheme) {
    ObjectStore store = borrowed.get(scheme);
    return store != null ? store : opened.computeIfAbsent(scheme, this::open);
  }

  private ObjectStore open(String scheme) {
    StoreFactory factory = factories.get(scheme);
    if (factory == null) {
      Set<String> known = new TreeSet<>(factories.keySet());
      known.addAll(borrowed.keySet());
      throw new InvalidOptionException(
          "no store serves %s://; use one of the schemes %s, or add %s"
              .formatted(scheme, known, remedy(scheme)));
    }
    return factory.open(settings);
  }

  private static String remedy(String scheme) {
    String artifact = "io.laketender:laketender-storage-%s to the class path";
    return switch (scheme) {
      case Location.LOCAL_SCHEME -> artifact.formatted("local");
      case "s3", "s3a", "s3n" -> artifact.formatted("s3");
      case "gs", "gcs" -> artifact.formatted("gcs");
      case "hdfs" -> artifact.formatted("hdfs");
      default -> "a store for it";
    };
  }

  @Override
  public void close() {
    opened.values().forEach(ObjectStore::close);
    opened.clear();
  }
}
