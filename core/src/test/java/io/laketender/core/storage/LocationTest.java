package io.laketender.core.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
        "file:/data/%C3%A9%20t",
        "FILE://localhost/data/é t"
      })
  void spellingsOfOnePathAreEqual(String spelling) {
    assertThat(Location.parse(spelling)).isEqualTo(new Location("file", "", "data/é t"));
  }

  @Test
  void aTildeIsTheHomeFolderOnlyByItself() {
    assertThat(Location.parse("~/r.html"))
        .isEqualTo(Location.of(Path.of(System.getenv("HOME"), "r.html")));
    assertThat(Location.parse("~r.html")).isEqualTo(Location.of(Path.of("~r.html")));
  }

  @Test
  void twoDotsAfterALinkLeadUpFromItsTarget(@TempDir Path folder) throws IOException {
    Path target = Files.createDirectories(folder.resolve("disk/current")).toRealPath();
    Path link = Files.createSymbolicLink(folder.resolve("link"), target);

    assertThat(Location.parse(link + "/../t")).isEqualTo(Location.of(target.resolveSibling("t")));
    assertThat(Location.parse("file:" + link + "/./../t"))
        .isEqualTo(Location.of(target.resolveSibling("t")));
    assertThat(Location.parse(link + "/a/../t")).hasToString(link + "/t");
  }

  @Test
  void cloudKeysAreLiteral() {
    assertThat(Location.parse("s3://bucket/a%20b/")).hasToString("s3://bucket/a%20b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://key:hunter2@bucket/t",
        "s3a://key:12/hunter2@bucket/t",
        "S3://key:a@b/hunter2@bucket/t",
        "gs://hunter2@bucket/t",
        "hdfs://me:a/hunter2@host:8020/t",
        "file://me:hunter2@host/t",
        "s3://bucket/t?s3_region=x&s3_secret_access_key=hunter2",
        "acme://bucket/t?X-Amz-Signature=hunter2"
      })
  void aSecretIsRefusedWithoutBeingShown(String text) {
    assertThatThrownBy(() -> Location.parse(text))
        .hasMessageContaining("holds credentials")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hdfs://host:8020/user/me@EXAMPLE.COM/t",
        "hdfs://[::1]:8020/user/me@EXAMPLE.COM/t",
        "s3://bucket/t/time=12:30/user=a@b",
        "s3://bucket/what?/key=1",
        "abfss://container@account/t"
      })
  void whatOnlyLooksLikeASecretIsKept(String text) {
    assertThat(Location.parse(text)).hasToString(text);
  }

  @Test
  void lanceReadsEscapesInAUriButNotInAPath() {
    assertThat(Location.parseEscaped("s3://bucket/%C3%A9%20t/a+b/100%/%2520%24"))
        .hasToString("s3://bucket/é t/a+b/100%/%20$");
    assertThat(Location.parseEscaped("/a%20b")).hasToString("/a%20b");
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
