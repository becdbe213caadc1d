package io.laketender.core.storage.http;

import io.laketender.core.InvalidOptionException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Refuses a misspelt key, which may have been meant to turn encryption on. All stores get all
 * options, so a key without the prefix counts as this store's if it begins as one of its keys does.
 */
final class KnownKeys {
  /** These tune Lance's own client, and change nothing about what is stored, or where. */
  private static final Set<String> TUNING =
      Set.of(
          "client_max_retries",
          "client_retry_timeout",
          "download_retry_count",
          "http1_only",
          "http2_only",
          "pool_idle_timeout",
          "pool_max_idle_per_host",
          "user_agent");

  private final String prefix;
  private final List<StorageKey> keys;
  private final Set<String> unsupported;

  KnownKeys(String prefix, List<StorageKey> own, Set<String> unsupported) {
    this.prefix = prefix;
    this.keys = Stream.concat(own.stream(), HttpSettings.KEYS.stream()).toList();
    this.unsupported = unsupported;
  }

  void check(String key) {
    String name = key.startsWith(prefix) ? key.substring(prefix.length()) : key;
    if (TUNING.contains(name) || keys.stream().anyMatch(known -> known.names().contains(name))) {
      return;
    }
    // "base_1.endpoint" is Lance's way to give one base path a setting of its own.
    if (unsupported.contains(name) || key.matches("base_\\d+\\..*") || beginsAsOurs(key)) {
      throw new InvalidOptionException(
          "the storage option " + key + " is not supported; choose from " + keys);
    }
  }

  private boolean beginsAsOurs(String key) {
    String word = firstWord(key);
    return Stream.concat(Stream.of(prefix), keys.stream().map(known -> known.names().get(0)))
        .map(KnownKeys::firstWord)
        .anyMatch(ours -> word.startsWith(ours) || areOneSlipApart(word, ours));
  }

  private static String firstWord(String key) {
    return key.split("[^a-z0-9]", 2)[0];
  }

  /** Whether one letter is missing, added or wrong, or two are swapped. */
  private static boolean areOneSlipApart(String typed, String meant) {
    int same = 0;
    while (same < Math.min(typed.length(), meant.length())
        && typed.charAt(same) == meant.charAt(same)) {
      same++;
    }
    String one = typed.substring(same);
    String other = meant.substring(same);
    if (one.isEmpty() || other.isEmpty()) {
      return one.length() + other.length() <= 1;
    }
    String oneRest = one.substring(1);
    String otherRest = other.substring(1);
    return oneRest.equals(other)
        || otherRest.equals(one)
        || oneRest.equals(otherRest)
        || (!oneRest.isEmpty()
            && other.equals("" + one.charAt(1) + one.charAt(0) + one.substring(2)));
  }
}
