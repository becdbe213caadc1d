package io.laketender.executor.internal.storage;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.CommitStoreFactory;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StoreFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The stores that share one set of storage options. Each is opened on first use, so that a run
 * loads no SDK that it does not need.
 */
public final class StoreRegistry implements AutoCloseable {
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)access_key|secret|token|password|profile|role_arn|service_account|credential|account_key|master_key|sas_key|use_azure_cli");

  private final StoreCatalog catalog;
  private final Map<String, CommitStoreFactory> commitFactories;
  private final StoreFactory.Settings settings;
  private final boolean perTarget;
  private final Map<String, ObjectStore> inUse = new ConcurrentHashMap<>();
  private final Map<CommitAddress, CommitStore> commitStores = new ConcurrentHashMap<>();

  private record CommitAddress(String scheme, Map<String, String> parameters) {}

  public StoreRegistry(StoreCatalog catalog, StoreFactory.Settings settings) {
    this(catalog, Map.of(), settings);
  }

  public StoreRegistry(
      StoreCatalog catalog,
      Map<String, CommitStoreFactory> commitFactories,
      StoreFactory.Settings settings) {
    this(catalog, commitFactories, settings, false);
  }

  private StoreRegistry(
      StoreCatalog catalog,
      Map<String, CommitStoreFactory> commitFactories,
      StoreFactory.Settings settings,
      boolean perTarget) {
    this.catalog = catalog;
    this.commitFactories = Map.copyOf(commitFactories);
    this.settings = settings;
    this.perTarget = perTarget;
  }

  public StoreFactory.Settings settings() {
    return settings;
  }

  /**
   * Stores of their own, for a target whose options go over the shared ones. Credentials are
   * replaced as a whole, or one party's token could be sent with another's key.
   */
  public StoreRegistry with(Map<String, String> storageOptions) {
    Map<String, String> merged = new HashMap<>(settings.storageOptions());
    if (storageOptions.keySet().stream().anyMatch(CREDENTIAL.asPredicate())) {
      merged.keySet().removeIf(CREDENTIAL.asPredicate());
    }
    merged.putAll(storageOptions);
    return new StoreRegistry(
        catalog, commitFactories, new StoreFactory.Settings(merged, settings.fsync()), true);
  }

  ObjectStore storeFor(String scheme) {
    String serving = catalog.servingScheme(scheme);
    ObjectStore store = inUse.computeIfAbsent(serving, key -> catalog.decorate(open(key)));
    return serving.equals(scheme) ? store : new AliasStore(scheme, serving, store);
  }

  Optional<CommitStore> commitStoreFor(String scheme, Map<String, String> parameters) {
    return Optional.ofNullable(commitFactories.get(scheme))
        .map(
            factory ->
                commitStores.computeIfAbsent(
                    new CommitAddress(scheme, parameters),
                    address -> factory.open(parameters, settings.storageOptions())));
  }

  private ObjectStore open(String scheme) {
    ObjectStore borrowed = catalog.borrowed().get(scheme);
    if (borrowed == null) {
      return catalog.factoryOf(scheme).open(settings);
    }
    if (perTarget) {
      throw new InvalidOptionException(
          "the store for %s:// was passed in ready-made, so a target's storage options cannot reach it; register it with storeFactory instead"
              .formatted(scheme));
    }
    return borrowed;
  }

  @Override
  public void close() {
    inUse.keySet().removeAll(catalog.borrowed().keySet());
    inUse.values().forEach(ObjectStore::close);
    inUse.clear();
    commitStores.values().forEach(CommitStore::close);
    commitStores.clear();
  }
}
