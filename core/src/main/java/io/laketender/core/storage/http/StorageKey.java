package io.laketender.core.storage.http;

import java.util.List;

/**
 * The names of one storage option.
 *
 * @param prefix such as {@code aws_}; empty for an option that all stores have
 * @param names less the prefix; the first is the usual one
 */
public record StorageKey(String prefix, List<String> names) {
  public StorageKey(String prefix, String... names) {
    this(prefix, List.of(names));
  }

  @Override
  public String toString() {
    return prefix + names.get(0);
  }
}
