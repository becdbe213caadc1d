package io.laketender.core.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "/data/é t",
        "/data/é t/",
        "/data//./é t",
        "/data/x/../é t",
        "file:///data/%C3%A9%20t",
        "FILE://localhost/data/é t"
      })
  void spellingsOfOnePathAreEqual(String spelling) {
    assertThat(Location.parse(spelling)).isEqualTo(new Location("file", "", "data/é t"));
  }

  @Test
  void cloudKeysAreLiteral() {
    assertThat(Location.parse("s3://bucket/a%20b/")).hasToString("s3://bucket/a%20b");
  }

  @Test
  void aSharedPrefixIsNotAFolder() {
    assertThat(Location.parse("/a/bc").isWithin(Location.parse("/a/b"))).isFalse();
    assertThat(Location.parse("/a/b/c").relativeTo(Location.parse("/a"))).isEqualTo("b/c");
  }

  @Test
  void aRelativePathCannotClimbOut() {
    assertThatThrownBy(() -> Location.parse("/a/b").resolve("x/../../c"))
        .hasMessageContaining("leads outside /a/b");
  }
}
