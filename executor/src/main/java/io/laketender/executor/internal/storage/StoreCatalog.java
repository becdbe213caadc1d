package io.laketender.executor.internal.storage;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreDecorator;
import io.laketender.core.storage.StoreFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What serves each scheme. It opens nothing itself.
 *
 * @param borrowed ready-made stores, which outrank a factory and are left for their owners to close
 * @param decorators the first is the innermost
 */
public record StoreCatalog(
    Map<String, ObjectStore> borrowed,
    Map<String, StoreFactory> factories,
    List<StoreDecorator> decorators) {
  private static final Map<String, String> ALIASES = Map.of("s3a", "s3", "s3n", "s3", "gcs", "gs");

  public StoreCatalog {
    borrowed = Map.copyOf(borrowed);
    factories = Map.copyOf(factories);
    decorators = List.copyOf(decorators);
  }

  /**
   * Of the factories that are {@code registered} for a scheme, an own one outranks the built-in.
   */
  public static StoreCatalog of(
      Map<String, ObjectStore> borrowed,
      Map<String, Set<StoreFactory>> registered,
      List<StoreDecorator> decorators) {
    Map<String, StoreFactory> chosen = new HashMap<>();
    registered.forEach(
        (scheme, rivals) ->
            rivals.forEach(
                factory ->
                    chosen.merge(
                        scheme.toLowerCase(Locale.ROOT),
                        factory,
                        (one, other) -> choose(scheme, one, other))));
    return new StoreCatalog(borrowed, chosen, decorators);
  }

  private static StoreFactory choose(String scheme, StoreFactory one, StoreFactory other) {
    if (isOwn(one) && isOwn(other)) {
      throw new InvalidOptionException("two stores are registered for " + scheme + "://; keep one");
    }
    return isOwn(other) ? other : one;
  }

  /** The scheme whose store serves this one: another, if this is an alias of an own store's. */
  String servingScheme(String scheme) {
    String main = ALIASES.getOrDefault(scheme, scheme);
    return !hasOwnStore(scheme) && hasOwnStore(main) ? main : scheme;
  }

  StoreFactory factoryOf(String scheme) {
    StoreFactory factory = factories.get(scheme);
    if (factory == null) {
      Set<String> known = new TreeSet<>(factories.keySet());
      known.addAll(borrowed.keySet());
      throw new InvalidOptionException(
          "no store serves %s://; use one of the schemes %s, or add %s"
              .formatted(scheme, known, remedy(ALIASES.getOrDefault(scheme, scheme))));
    }
    return factory;
  }

  ObjectStore decorate(ObjectStore store) {
    ObjectStore decorated = store;
    for (StoreDecorator decorator : decorators) {
      decorated = decorator.decorate(decorated);
    }
    return decorated;
  }

  private boolean hasOwnStore(String scheme) {
    return borrowed.containsKey(scheme)
        || (factories.containsKey(scheme) && isOwn(factories.get(scheme)));
  }

  private static boolean isOwn(StoreFactory factory) {
    return !(factory instanceof StoreFactory.BuiltIn);
  }

  private static String remedy(String scheme) {
    String artifact = "io.laketender:laketender-storage-%s to the class path";
    return switch (scheme) {
      case Location.LOCAL_SCHEME -> artifact.formatted("local");
      case "s3", "hdfs" -> artifact.formatted(scheme);
      case "gs" -> artifact.formatted("gcs");
      case "az", "azure", "abfs", "abfss" -> artifact.formatted("azure");
      default -> "a store for it";
    };
  }
}
