package io.laketender.docs.ownstore;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.multibindings.MapBinder;
import io.laketender.Laketender;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.StoreFactory;
import io.laketender.docs.Manual;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what own-store.md shows, on a table that Lance wrote and then reads. */
class OwnStorePageTest {
  private static final String TABLE = "acme://bucket/events.lance/";
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

  private final AcmeClient client = new AcmeClient();
  @TempDir Path directory;

  @Test
  void theBuilderTakesTheStore() throws IOException {
    LanceJudge before = uploadNeglectedTable();

    try (Laketender tender = Laketender.builder().store("acme", new AcmeStore(client)).build()) {
      Options options = Options.none().withText(CommonOptions.OLDER_THAN, "30d");
      tender.open("acme://bucket/events.lance").optimize(options).requireSuccess();
    }

    assertOptimized(before);
  }

  @Test
  void theCallersInjectorTakesTheStore() throws IOException {
    LanceJudge before = uploadNeglectedTable();

    Injector injector =
        Guice.createInjector(
            Laketender.builder().toModule(),
            binder ->
                MapBinder.newMapBinder(binder, String.class, StoreFactory.class)
                    .addBinding("acme")
                    .toInstance(settings -> new AcmeStore(client)));
    try (Laketender tender = injector.getInstance(Laketender.class)) {
      Options options = Options.none().withText(CommonOptions.OLDER_THAN, "30d");
      tender.open("acme://bucket/events.lance").optimize(options).requireSuccess();
    }

    assertOptimized(before);
  }

  @Test
  void thePageShowsOnlyCodeThatIsTestedHere() throws IOException {
    StringBuilder sources = new StringBuilder();
    for (Path source : files(Path.of("src/test/java/io/laketender/docs/ownstore"))) {
      sources.append(withoutSpace(Files.readString(source)));
    }

    assertThat(JAVA_BLOCK.matcher(Files.readString(Manual.page("own-store.md"))).results())
        .hasSize(4)
        .allSatisfy(
            block ->
                assertThat(sources)
                    .contains(
                        Stream.of(block.group(1).split("(?m)(?<=^import .{1,99};)"))
                            .map(OwnStorePageTest::withoutSpace)
                            .toList()));
  }

  private LanceJudge uploadNeglectedTable() throws IOException {
    Path table = directory.resolve("before");
    LanceJudge lance =
        LanceJudge.of(table)
            .create("2.1", Batches.sample(0, 100))
            .append(Batches.sample(100, 100))
            .append(Batches.sample(200, 100))
            .delete("id % 7 = 0");
    for (Path file : files(table)) {
      client.insert(TABLE + table.relativize(file), Files.readAllBytes(file));
    }
    return lance;
  }

  private void assertOptimized(LanceJudge before) throws IOException {
    try (Laketender tender = Laketender.builder().store("acme", new AcmeStore(client)).build()) {
      tender
          .open(TABLE)
          .cleanup(Options.none().withText(CommonOptions.OLDER_THAN, "0"))
          .requireSuccess();
    }
    Path table = directory.resolve("after");
    for (AcmeClient.Entry entry : client.list(TABLE).toList()) {
      Path file = table.resolve(entry.key().substring(TABLE.length()));
      Files.createDirectories(file.getParent());
      Files.write(file, client.get(entry.key(), 0, (int) entry.size()));
    }
    assertThat(LanceJudge.of(table).scanAndTake()).isEqualTo(before.scan());
    assertThat(LanceJudge.of(table).versions()).hasSize(1);
    assertThat(files(table.resolve("data"))).hasSize(1);
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  private static String withoutSpace(String code) {
    return code.replaceAll("\\s+", "");
  }
}
