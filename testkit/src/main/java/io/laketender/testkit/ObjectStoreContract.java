package io.laketender.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link ObjectStore} must do. Extend it in a JUnit 5 test.
 *
 * <p>Each test works in a new folder below {@link #root} and empties it afterwards, so the suite
 * may run against a real bucket.
 */
public abstract class ObjectStoreContract {
  private static final int MEBIBYTE = 1 << 20;

  private final String folderName = "laketender-contract-" + UUID.randomUUID();

  /** The store under test: the same one throughout a test. The suite does not close it. */
  protected abstract ObjectStore store();

  /** A folder of that store in which the suite may write. */
  protected abstract Location root();

  /**
   * The folder named by the system property {@code laketender.contract.root}, if it has this
   * scheme. A subclass that finds one runs against that real service in place of its test server.
   */
  protected static Optional<Location> realRoot(String scheme) {
    return Optional.ofNullable(System.getProperty("laketender.contract.root"))
        .map(Location::parse)
        .filter(root -> root.scheme().equals(scheme));
  }

  /** The most objects that one page of a listing holds. */
  protected int listingPageSize() {
    return 1000;
  }

  /** Names that the store must keep as they are. */
  protected List<String> oddNames() {
    return List.of(
        "a b",
        "a+b",
        "a%20b",
        "100%",
        "key=é 日本/x",
        "a&b=c?d#e",
        "it's \"<quoted>\"",
        "t=12:30",
        ".hidden",
        "_a",
        "[a]*{b,c}",
        "a\\b",
        "a;b",
        "trailing ");
  }

  /**
   * Makes the store refuse to delete {@code location} until the result is closed. Without it the
   * test of partial failure is skipped.
   */
  protected Optional<AutoCloseable> denyDeleting(Location location) throws Exception {
    return Optional.empty();
  }

  /** Other spellings of an object that exists, such as by another scheme, host name or link. */
  protected List<Location> aliasesOf(Location object) throws Exception {
    return List.of();
  }

  /** The location {@code path} in this test's own folder. */
  protected final Location at(String path) {
    return root().resolve(folderName).resolve(path);
  }

  @AfterEach
  final void emptyTheFolder() {
    deleteAll(listed(at("")));
  }

  @Test
  final void aFinishedWriteHasItsContentSizeAndTime() {
    byte[] content = randomBytes(1000);
    put(at("new/folder/file"), content);

    ObjectInfo info = store().stat(at("new/folder/file")).orElseThrow();
    assertThat(info.location()).isEqualTo(at("new/folder/file"));
    assertThat(info.size()).isEqualTo(1000);
    assertThat(Duration.between(info.modified(), Instant.now()).abs())
        .isLessThan(Duration.ofMinutes(15));
    assertThat(store().readAll(at("new/folder/file"))).isEqualTo(content);
  }

  @Test
  final void anObjectMayBeEmpty() {
    put(at("empty"), new byte[0]);

    assertThat(store().stat(at("empty")).map(ObjectInfo::size)).contains(0L);
    assertThat(store().readAll(at("empty"))).isEmpty();
    assertThat(listed(at(""))).containsExactly(at("empty"));
  }

  @Test
  final void aMissingObjectIsNotFound() {
    assertThat(store().stat(at("missing"))).isEmpty();
    assertFails(Kind.NOT_FOUND, at("missing"), () -> store().readAll(at("missing")));
    assertFails(
        Kind.NOT_FOUND,
        at("missing"),
        () -> store().read(at("missing"), 0, ByteBuffer.allocate(1)));
  }

  @Test
  final void aFolderIsNotAnObjectAndAnObjectIsNotAFolder() {
    put(at("folder/file"), randomBytes(1));

    assertThat(store().stat(at("folder"))).isEmpty();
    assertThat(store().stat(at("folder/file/below"))).isEmpty();
    assertThat(listed(at("folder/file"))).isEmpty();
    assertThat(store().listFolders(at("folder/file"))).isEmpty();
  }

  @Test
  final void removingAFolderIfItIsEmptyNeverRemovesAnObject() {
    put(at("folder/file"), randomBytes(1));

    for (String path : List.of("folder", "folder/file", "missing")) {
      store().removeIfEmpty(at(path));
    }

    assertThat(listed(at("folder"))).containsExactly(at("folder/file"));
  }

  @Test
  final void aRangedReadFillsOnlyWhatRemainsOfTheBuffer() {
    byte[] content = randomBytes(1000);
    put(at("file"), content);

    for (ByteBuffer target :
        List.of(
            ByteBuffer.allocate(200),
            ByteBuffer.allocate(207).slice(7, 200),
            ByteBuffer.allocateDirect(200))) {
      store().read(at("file"), 900, target.position(10).limit(110));
      assertThat(target.position()).isEqualTo(110);
      assertThat(target.limit()).isEqualTo(110);
      assertThat(target.clear()).isEqualTo(ByteBuffer.allocate(200).put(10, content, 900, 100));
      store().read(at("file"), 1000, target.limit(0));
    }
  }

  @Test
  final void aReadPastTheEndFailsForGood() {
    put(at("file"), randomBytes(100));

    for (long position : List.of(91L, 100L, 5000L)) {
      assertFails(
          Kind.PERMANENT,
          at("file"),
          () -> store().read(at("file"), position, ByteBuffer.allocate(10)));
    }
  }

  @Test
  final void aLargeWriteAppearsOnlyWhenFinishedAndLetsItsBufferBeReused() {
    byte[] content = randomBytes(20 * MEBIBYTE + 17);
    ByteBuffer reused = ByteBuffer.allocateDirect(3 * MEBIBYTE + 1);
    try (ObjectWriter writer = store().create(at("large"))) {
      for (int done = 0; done < content.length; done += reused.capacity()) {
        reused.clear().put(content, done, Math.min(reused.capacity(), content.length - done));
        writer.write(reused.flip());
        assertThat(reused.remaining()).isZero();
      }
      assertThat(writer.size()).isEqualTo(content.length);
      assertThat(store().stat(at("large"))).isEmpty();
      writer.finish();
    }

    assertHolds(at("large"), content);
    assertThat(listed(at(""))).containsExactly(at("large"));
  }

  @Test
  final void anAbortedWriteLeavesNothing() {
    for (int size : List.of(0, 10, 17 * MEBIBYTE)) {
      try (ObjectWriter writer = store().create(at("aborted"))) {
        writer.write(ByteBuffer.allocate(size));
      }
      assertThat(listed(at(""))).isEmpty();
    }
  }

  @Test
  final void anObjectIsReplacedOnlyByAFinishedWrite() {
    put(at("file"), randomBytes(30));
    try (ObjectWriter writer = store().create(at("file"))) {
      writer.write(ByteBuffer.wrap(randomBytes(20)));
    }
    assertHolds(at("file"), randomBytes(30));

    put(at("file"), randomBytes(10));
    assertHolds(at("file"), randomBytes(10));
  }

  @Test
  final void appendedRangesOfAnySizeMixWithWrittenBytes() {
    byte[] source = randomBytes(13 * MEBIBYTE);
    put(at("source a+b%é"), source);
    int[][] ranges = {{7, 6 * MEBIBYTE}, {0, 0}, {100, 50}, {150, 50}, {1, 12 * MEBIBYTE}, {9, 1}};
    ByteArrayOutputStream expected = new ByteArrayOutputStream();

    try (ObjectWriter writer = store().create(at("copy"))) {
      for (int[] range : ranges) {
        writer.append(store(), at("source a+b%é"), range[0], range[1]);
        expected.write(source, range[0], range[1]);
        byte[] between = randomBytes(range[0] % 10);
        writer.write(ByteBuffer.wrap(between));
        expected.writeBytes(between);
        assertThat(writer.size()).isEqualTo(expected.size());
      }
      writer.finish();
    }

    assertHolds(at("copy"), expected.toByteArray());
  }

  @Test
  final void aRangeMayComeFromAnotherStore() {
    InMemoryStore other = new InMemoryStore();
    Location source = Location.parse("elsewhere://bucket/source");
    other.put(source, randomBytes(100));

    try (ObjectWriter writer = store().create(at("copy"))) {
      writer.append(other, source, 10, 80);
      writer.finish();
    }

    assertHolds(at("copy"), Arrays.copyOfRange(randomBytes(100), 10, 90));
  }

  @Test
  final void appendingMoreThanTheSourceHoldsFailsTheWrite() {
    put(at("source"), randomBytes(6 * MEBIBYTE));

    for (long position : List.of(1L, 6L * MEBIBYTE - 10)) {
      assertFails(
          Kind.PERMANENT,
          at("source"),
          () -> {
            try (ObjectWriter writer = store().create(at("copy"))) {
              writer.append(store(), at("source"), position, 6L * MEBIBYTE - position + 1);
              writer.finish();
            }
          });
    }
    assertThat(listed(at(""))).containsExactly(at("source"));
  }

  @Test
  final void putIfAbsentKeepsWhatIsThere() {
    assertThat(store().putIfAbsent(at("new/commit"), randomBytes(10))).isTrue();
    assertThat(store().putIfAbsent(at("new/commit"), randomBytes(20))).isFalse();

    assertHolds(at("new/commit"), randomBytes(10));
    assertThat(listed(at(""))).containsExactly(at("new/commit"));
  }

  @Test
  final void exactlyOneOfManyRacingWritersWins() throws Exception {
    int racers = 8;
    for (int round = 0; round < 10; round++) {
      Location commit = at("round-" + round + "/commit");
      CyclicBarrier start = new CyclicBarrier(racers);
      List<Boolean> won =
          inParallel(
              racers,
              IntStream.range(0, racers)
                  .<Callable<Boolean>>mapToObj(
                      racer ->
                          () -> {
                            start.await();
                            return putIfAbsentPatiently(commit, randomBytes(100 + racer));
                          })
                  .toList());

      assertThat(won).containsOnlyOnce(true);
      assertHolds(commit, randomBytes(100 + won.indexOf(true)));
    }
    assertThat(listed(at(""))).hasSize(10);
  }

  @Test
  final void aListingCoversEveryDepthAndNoNeighbour() {
    List.of("t/a", "t/x/b", "t/x/y/c", "t/z/d", "t-2/e", "tt")
        .forEach(path -> put(at(path), randomBytes(3)));

    assertThat(listed(at("t")))
        .containsExactlyInAnyOrder(at("t/a"), at("t/x/b"), at("t/x/y/c"), at("t/z/d"));
    assertThat(store().listFolders(at("t"))).containsExactlyInAnyOrder(at("t/x"), at("t/z"));
    assertThat(listed(at("missing"))).isEmpty();
    assertThat(store().listFolders(at("missing"))).isEmpty();
  }

  @Test
  final void aListingAgreesWithStat() {
    put(at("file"), randomBytes(42));
    ObjectInfo stated = store().stat(at("file")).orElseThrow();

    try (Stream<ObjectInfo> objects = store().list(at(""))) {
      ObjectInfo listed = objects.findFirst().orElseThrow();
      assertThat(listed.size()).isEqualTo(42);
      assertThat(Duration.between(listed.modified(), stated.modified()).abs())
          .isLessThanOrEqualTo(Duration.ofSeconds(1));
    }
  }

  @Test
  final void aListingGoesPastOnePageAndAllOfItCanBeDeleted() throws Exception {
    List<Location> files =
        IntStream.range(0, listingPageSize() + 3).mapToObj(index -> at("many/" + index)).toList();
    inParallel(
        8,
        files.stream()
            .<Callable<Boolean>>map(file -> () -> store().putIfAbsent(file, new byte[0]))
            .toList());

    assertThat(listed(at("many"))).hasSameSizeAs(files).hasSameElementsAs(files);
    deleteAll(files);
    assertThat(listed(at("many"))).isEmpty();
  }

  @Test
  final void oddNamesAreKeptLiterally() {
    List<Location> files = oddNames().stream().map(this::at).toList();
    files.forEach(file -> put(file, file.path().getBytes(UTF_8)));

    assertThat(listed(at(""))).containsExactlyInAnyOrderElementsOf(files);
    for (Location file : files) {
      assertHolds(file, file.path().getBytes(UTF_8));
      assertThat(store().putIfAbsent(file, new byte[1])).as("%s was absent", file).isFalse();
      assertThat(listed(file.parent())).contains(file);
      deleteAll(List.of(file));
      assertThat(listed(at(""))).doesNotContain(file);
    }
  }

  @Test
  final void deletingSparesOthersAndCountsAMissingObjectAsDeleted() {
    put(at("a"), randomBytes(1));
    put(at("ab"), randomBytes(1));

    deleteAll(List.of(at("a"), at("missing"), at("missing/too")));

    assertThat(store().delete(List.of())).isEmpty();
    assertThat(listed(at(""))).containsExactly(at("ab"));
  }

  @Test
  final void aDeniedDeleteIsReportedForThatObjectAlone() throws Exception {
    List<Location> files = List.of(at("a"), at("guarded/b"), at("c"));
    files.forEach(file -> put(file, randomBytes(1)));
    Optional<AutoCloseable> denial = denyDeleting(at("guarded/b"));
    assumeTrue(denial.isPresent(), "this store cannot be made to deny a delete");

    Map<Location, StorageException> failures;
    try {
      failures = deleteInBatches(files);
    } finally {
      denial.orElseThrow().close();
    }

    assertThat(failures).containsOnlyKeys(at("guarded/b"));
    assertThat(failures.get(at("guarded/b"))).hasMessageContaining(at("guarded/b").toString());
    assertThat(listed(at(""))).containsExactly(at("guarded/b"));
  }

  @Test
  final void allSpellingsOfAnObjectShareOneCanonicalLocation() throws Exception {
    Location object = at("folder").resolve(Aliases.NAME);
    Location beforeItExists = store().canonical(object);
    put(object, randomBytes(5));

    assertThat(store().canonical(object)).isEqualTo(beforeItExists);
    assertThat(store().canonical(beforeItExists)).isEqualTo(beforeItExists);
    assertHolds(beforeItExists, randomBytes(5));
    Aliases.assertOneCanonicalSpelling(store(), object, aliasesOf(object));
  }

  /** Bytes that depend only on {@code size}. */
  protected static byte[] randomBytes(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  protected final void put(Location location, byte[] content) {
    try (ObjectWriter writer = store().create(location)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }
  }

  protected final List<Location> listed(Location folder) {
    try (Stream<ObjectInfo> objects = store().list(folder)) {
      return objects.map(ObjectInfo::location).toList();
    }
  }

  protected final void assertHolds(Location location, byte[] content) {
    assertThat(store().stat(location).map(ObjectInfo::size)).contains((long) content.length);
    byte[] actual = new byte[content.length];
    store().read(location, 0, ByteBuffer.wrap(actual));
    assertThat(Arrays.mismatch(actual, content))
        .as("first wrong byte of %s", location)
        .isEqualTo(-1);
  }

  protected static void assertFails(Kind kind, Location named, Runnable call) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(named.toString())
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.kind()).as(e.toString()).isEqualTo(kind));
  }

  /** Real services turn racers away with a transient failure before they name the winner. */
  private boolean putIfAbsentPatiently(Location location, byte[] content)
      throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        return store().putIfAbsent(location, content);
      } catch (StorageException e) {
        if (e.kind() != Kind.TRANSIENT || attempt == 10) {
          throw e;
        }
        Thread.sleep(100L * attempt);
      }
    }
  }

  private void deleteAll(List<Location> locations) {
    assertThat(deleteInBatches(locations)).isEmpty();
  }

  private Map<Location, StorageException> deleteInBatches(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    int batchSize = Math.min(store().deleteBatchSize(), locations.size());
    for (int from = 0; from < locations.size(); from += batchSize) {
      failures.putAll(
          store().delete(locations.subList(from, Math.min(locations.size(), from + batchSize))));
    }
    return failures;
  }

  private static <T> List<T> inParallel(int threads, List<Callable<T>> calls) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : pool.invokeAll(calls)) {
        results.add(result.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }
}
