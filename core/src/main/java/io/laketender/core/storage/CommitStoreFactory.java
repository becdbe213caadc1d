package io.laketender.core.storage;

import java.util.Map;

/** Opens the {@link CommitStore} of one URI scheme, the first time that a target needs it. */
@FunctionalInterface
public interface CommitStoreFactory {
  /**
   * A new store, which the {@code Laketender} closes.
   *
   * @param parameters the query of a target whose scheme has a {@code +}, such as {@code
   *     ddbTableName} of {@code s3+ddb://bucket/t.lance?ddbTableName=commits}
   * @param storageOptions those that the object stores get; they may hold secrets
   */
  CommitStore open(Map<String, String> parameters, Map<String, String> storageOptions);
}
