package io.laketender.storage.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.Module;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.storage.StoreFactory.Settings;
import io.laketender.testkit.ObjectStoreContract;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStoreTest extends ObjectStoreContract {
  private final LocalStore store = new LocalStore();
  @TempDir Path directory;

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected List<Location> aliasesOf(Location object) throws IOException {
    Path link =
        Files.createSymbolicLink(directory.resolve("link"), Path.of(object.parent().toString()));
    return List.of(Location.of(link).resolve(object.name()));
  }

  @Override
  protected Location root() {
    return Location.of(directory);
  }

  @Override
  protected int listingPageSize() {
    return 20;
  }

  /**
   * Permissions do not stop root, but nobody can unlink a folder that has taken the file's place.
   */
  @Override
  protected Optional<AutoCloseable> denyDeleting(Location location) throws IOException {
    Path file = Path.of(location.toString());
    Path aside = Files.move(file, directory.resolve("aside"));
    Path content = Files.createDirectories(file.resolve("content"));
    return Optional.of(
        () -> {
          Files.delete(content);
          Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
        });
  }

  @Test
  void aListingFollowsALinkedRootButNoLinkBelowIt() throws IOException {
    put(root().resolve("table/file"), randomBytes(1));
    put(root().resolve("outside/precious"), randomBytes(1));
    Files.createSymbolicLink(directory.resolve("table/folder-link"), directory.resolve("outside"));
    Files.createSymbolicLink(
        directory.resolve("table/file-link"), directory.resolve("outside/precious"));
    Files.createSymbolicLink(directory.resolve("alias"), directory.resolve("table"));

    assertThat(listed(root().resolve("alias"))).containsExactly(root().resolve("alias/file"));
    assertThat(store.listFolders(root().resolve("alias"))).isEmpty();
  }

  @Test
  void aliasesShareOneCanonicalLocationEvenForAMissingFile() throws IOException {
    Path table = Files.createDirectory(directory.resolve("table"));
    Files.createSymbolicLink(directory.resolve("alias"), table);

    assertThat(store.canonical(root().resolve("alias/data/missing")))
        .isEqualTo(Location.of(table.toRealPath().resolve("data/missing")));
  }

  @Test
  void aListingSurvivesFilesThatVanish() {
    List<Location> files = List.of(at("a/1"), at("a/2"), at("b/1"), at("b/2"));
    files.forEach(file -> put(file, randomBytes(1)));

    try (Stream<ObjectInfo> objects = store.list(at(""))) {
      Iterator<ObjectInfo> listing = objects.iterator();
      listing.next();
      store.delete(files);
      store.delete(List.of(at("a"), at("b")));
      assertThat(listing.hasNext()).isFalse();
    }
  }

  @Test
  void writingBelowAFileSaysWhatIsInTheWay() {
    put(at("file"), randomBytes(1));

    assertThatThrownBy(() -> store.create(at("file/below")))
        .hasMessageContaining(at("file") + " is not a folder");
  }

  @Test
  void manyShortRangesOfTwoSourcesArriveInOrder() {
    byte[][] sources = {randomBytes(3 << 20), randomBytes(2 << 20)};
    put(at("0"), sources[0]);
    put(at("1"), sources[1]);
    Random random = new Random(1);
    ByteArrayOutputStream expected = new ByteArrayOutputStream();

    try (ObjectWriter writer = store.create(at("copy"))) {
      for (int range = 0; range < 12_000; range++) {
        int source = range / 5000 % 2;
        int length = random.nextInt(range % 100 == 0 ? 600_000 : 30);
        int position = random.nextInt(sources[source].length - length);
        writer.append(store, at("" + source), position, length);
        expected.write(sources[source], position, length);
      }
      writer.finish();
    }

    assertHolds(at("copy"), expected.toByteArray());
  }

  @Test
  void aFileIsNeverPublishedAfterACopyIntoItFailed() throws IOException {
    put(at("source"), randomBytes(100));

    try (ObjectWriter writer = store.create(at("copy"))) {
      writer.append(store, at("source"), 0, 10);
      Files.write(Path.of(at("source").toString()), new byte[50]);

      assertThatThrownBy(() -> writer.append(store, at("source"), 10, 90))
          .hasMessageContaining("the source has shrunk");
      writer.write(ByteBuffer.wrap(randomBytes(1)));
      assertThatThrownBy(writer::finish).hasMessageContaining("an earlier copy into it failed");
    }
    assertThat(listed(at(""))).containsExactly(at("source"));
  }

  @Test
  void largeHeapBuffersLeaveNoLargeDirectBufferBehind() {
    long before = directBytes();
    put(at("large"), new byte[32 << 20]);
    store.readAll(at("large"));

    assertThat(directBytes() - before).isLessThan(1 << 20);
  }

  @Test
  void theModuleIsFoundAndServesLocalPaths() {
    Injector injector = Guice.createInjector(ServiceLoader.load(Module.class));
    StoreFactory factory =
        injector.getInstance(new Key<Map<String, StoreFactory>>() {}).get("file");

    assertThat(factory.open(new Settings(Map.of(), false)).putIfAbsent(at("file"), randomBytes(4)))
        .isTrue();
    assertHolds(at("file"), randomBytes(4));
  }

  private static long directBytes() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(pool -> pool.getName().equals("direct"))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }
}
