package io.laketender.index.lance.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.laketender.core.LaketenderException;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testkit.InMemoryStore;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Seeded damage to each file of each segment of a table, which is held in memory. */
public final class DamagedSegments {
  private static final int ROUNDS = Integer.getInteger("laketender.fuzz.rounds", 60);

  /** Far more than these small files need, and far less than a believed length would take. */
  private static final long MOST_ALLOCATED = 128 << 20;

  private static final int METADATA_BYTES = 600;
  private static final byte[] HUGE_NUMBER = {-2, -1, -1, -1, 7};

  private final InMemoryStore store = new InMemoryStore();
  private final Environment environment;
  private final TableIndexes indexes;

  /** Reads a segment. */
  public interface Reading {
    void run(Environment environment, TableIndexes indexes, IndexSegment segment) throws Exception;
  }

  public DamagedSegments(Path table) {
    ObjectStore disk = new LocalStore(false);
    Location root = Location.of(table);
    Listings.all(disk, root)
        .forEach(file -> store.put(file.location(), disk.readAll(file.location())));
    environment = new Environment(store, Clock.systemUTC(), Workers.NONE, table, 16 << 20);
    indexes = new IndexedTable(environment, TableFolder.main(root)).read();
  }

  /** Each reading has to succeed, or fail with an error that names the damaged file. */
  public void areReadOrNamedBy(Reading reading) throws Exception {
    int refused = 0;
    for (IndexSegment segment : indexes.segments()) {
      reading.run(environment, indexes, segment);
      for (Location file : filesOf(segment)) {
        byte[] valid = store.readAll(file);
        refused +=
            refusals(
                valid,
                file,
                bytes -> {
                  store.put(file, bytes);
                  reading.run(environment, indexes, segment);
                });
        store.put(file, valid);
      }
    }
    assertThat(refused).isPositive();
  }

  private List<Location> filesOf(IndexSegment segment) {
    return Listings.all(store, indexes.folderOf(segment)).stream()
        .map(ObjectInfo::location)
        .sorted(Comparator.comparing(Location::name))
        .toList();
  }

  /** How many damaged copies of some bytes of a file were refused, always by its name. */
  public static int refusals(byte[] valid, Location file, ThrowingConsumer<byte[]> reading) {
    Random random = new Random(file.name().hashCode());
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      byte[] bytes = damaged(valid, random);
      refused += isRefused(() -> reading.accept(bytes), file, round) ? 1 : 0;
    }
    return refused;
  }

  private static boolean isRefused(Executable reading, Location file, int round) {
    String trial = file + " in round " + round;
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    boolean refused = false;
    try {
      reading.execute();
    } catch (Throwable e) {
      if (!(e instanceof LaketenderException) || !e.getMessage().contains(file.name())) {
        throw new AssertionError(trial + " is not named by " + e, e);
      }
      refused = true;
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .as("bytes allocated for %s", trial)
        .isLessThan(MOST_ALLOCATED);
    return refused;
  }

  private static byte[] damaged(byte[] valid, Random random) {
    byte[] bytes = valid.clone();
    int region = random.nextBoolean() ? bytes.length : Math.min(bytes.length, METADATA_BYTES);
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int tail = 1 + random.nextInt(region);
      byte[] patch = random.nextInt(3) == 0 ? HUGE_NUMBER : new byte[] {(byte) random.nextInt()};
      System.arraycopy(patch, 0, bytes, bytes.length - tail, Math.min(patch.length, tail));
    }
    return bytes;
  }
}
