package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Checks {@link ObjectStore#canonical}, without which cleanup may take a live file for an orphan.
 */
final class Aliases {
  /** A name that has the usual aliases, in a store that has any. */
  static final String NAME = "Café";

  private Aliases() {}

  /** Tries the spellings that the store's author has named, and those that they may not know of. */
  static void assertOneCanonicalSpelling(
      ObjectStore store, Location object, List<Location> declared) {
    for (Location alias : declared) {
      assertThat(store.stat(alias)).as("the object under its alias %s", alias).isPresent();
    }
    Stream<Location> found =
        Stream.of(
                NAME.toLowerCase(Locale.ROOT),
                Normalizer.normalize(NAME, Normalizer.Form.NFD),
                NAME + ".",
                NAME + " ")
            .map(name -> object.parent().resolve(name))
            .filter(spelling -> exists(store, spelling));
    for (Location alias : Stream.concat(declared.stream(), found).toList()) {
      assertThat(store.canonical(alias))
          .as("%s and %s are one object, so override canonical", alias, object)
          .isEqualTo(store.canonical(object));
    }
  }

  private static boolean exists(ObjectStore store, Location spelling) {
    try {
      return store.stat(spelling).isPresent();
    } catch (StorageException forbiddenName) {
      return false;
    }
  }
}
