package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The contract suite fails a store that has aliases and no {@code canonical}. */
class AliasesTest {
  private static final UnaryOperator<Location> IGNORING_CASE =
      given ->
          new Location(given.scheme(), given.authority(), given.path().toLowerCase(Locale.ROOT));
  private static final UnaryOperator<Location> IGNORING_THE_HOST =
      given -> new Location(given.scheme(), "host", given.path());

  @Test
  void itFindsAliasesInNamesByItself() {
    assertThatThrownBy(() -> runSuite(aliasing(IGNORING_CASE, false), List.of()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("override canonical");
    assertThatCode(() -> runSuite(aliasing(IGNORING_CASE, true), List.of()))
        .doesNotThrowAnyException();
  }

  @Test
  void itTriesTheAliasesThatItIsGiven() {
    assertThatThrownBy(() -> runSuite(aliasing(IGNORING_THE_HOST, false), List.of("mirror")))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("override canonical");
    assertThatCode(() -> runSuite(aliasing(IGNORING_THE_HOST, true), List.of("mirror")))
        .doesNotThrowAnyException();
  }

  private static void runSuite(ObjectStore store, List<String> otherHosts) throws Exception {
    new ObjectStoreContract() {
      @Override
      protected ObjectStore store() {
        return store;
      }

      @Override
      protected Location root() {
        return Location.parse("memory://host");
      }

      @Override
      protected List<Location> aliasesOf(Location object) {
        return otherHosts.stream()
            .map(host -> new Location(object.scheme(), host, object.path()))
            .toList();
      }
    }.allSpellingsOfAnObjectShareOneCanonicalLocation();
  }

  /** A store that passes each location through {@code respelling}. */
  private static ObjectStore aliasing(UnaryOperator<Location> respelling, boolean hasCanonical) {
    ObjectStore memory = new InMemoryStore();
    return (ObjectStore)
        Proxy.newProxyInstance(
            ObjectStore.class.getClassLoader(),
            new Class<?>[] {ObjectStore.class},
            (proxy, method, arguments) -> {
              if (hasCanonical || !method.getName().equals("canonical")) {
                arguments[0] = respelling.apply((Location) arguments[0]);
              }
              return method.invoke(memory, arguments);
            });
  }
}
