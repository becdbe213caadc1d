package io.laketender.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.Strategy;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import io.laketender.executor.internal.storage.TaskStore;
import io.laketender.planner.internal.CompactionPlanner;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.LanceTableFormat;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.lance.LanceFixtures;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damage anywhere in a Lance table, met by all that plans and rewrites it. */
@Timeout(600)
class DamagedLanceTest {
  private static final Location TABLE = new Location(Simulation.SCHEME, "bucket", "damaged.lance");

  private static final String TAG = "{\"branch\":null,\"version\":1,\"manifestSize\":300}";

  private final InMemoryStore store = new InMemoryStore();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "stable_row_ids, _versions, auto",
    "deletes_updates, _versions, auto",
    "overlays, _versions, auto",
    "deletes_updates, _deletions, auto",
    "deletes_bitmap, _deletions, auto",
    "deletes_updates, data, auto",
    "types_v2_0, data, try_binary_copy",
    "types_v2_2, data, try_binary_copy",
    "types_v2_1, data, auto",
    "small_appends, _refs, auto"
  })
  void endsInSuccessOrInAnErrorThatNamesIt(String fixture, String subfolder, String mode) {
    load(LanceFixtures.copy(fixture, folder));
    store.put(TABLE.resolve("_refs/tags/first.json"), TAG.getBytes(UTF_8));
    Location file =
        store
            .list(TABLE.resolve(subfolder))
            .map(ObjectInfo::location)
            .sorted()
            .findFirst()
            .orElseThrow();
    byte[] valid = store.readAll(file);
    Options options =
        Options.none()
            .withText(LanceOptions.COMPACTION_MODE, mode)
            .withText(LanceOptions.MAX_OVERLAYS_PER_FRAGMENT, "0");
    // A manifest that is damaged but valid puts the blame on the file that it describes wrongly.
    String name = subfolder.equals("_versions") ? TABLE.name() : file.name();
    Dice dice = new Dice(fixture.hashCode());
    maintain(options);

    int refused = 0;
    for (int round = 0; round < Damage.ROUNDS; round++) {
      store.put(file, Damage.of(valid, dice));
      refused += Damage.isRefused(name, round, () -> maintain(options)) ? 1 : 0;
    }

    assertThat(refused).isPositive();
  }

  private void maintain(Options options) {
    Environment environment =
        new Environment(store, Clock.systemUTC(), Workers.NONE, folder, 16 << 20);
    TaskStore output = new TaskStore(store, Long.MAX_VALUE, () -> {});
    try (ManifestStore table = new LanceTableFormat().open(TABLE.toString(), environment).get(0)) {
      Snapshot snapshot = table.snapshot("damaged", options);
      RewriteContext context = Damage.context(output, folder);
      for (List<Fragment> sources :
          new CompactionPlanner(snapshot.policy(), Strategy.FULL)
              .plan(snapshot.fragments())
              .bins()) {
        RewriteTask task =
            new RewriteTask(
                "damaged", snapshot.version(), sources, snapshot.describeRewrite(sources));
        table.fileFormat().rewrite(task, context);
      }
      table.history(Options.none(), Instant.now()).unreached(Set.of(), List.of());
    } finally {
      store.delete(output.handOver());
    }
  }

  /** Loads the latest version alone, so that every file left is one that it needs. */
  private void load(Path table) {
    try (Laketender tender = Laketender.builder().store("file", new LocalStore(false)).build()) {
      assertThat(tender.open(table.toString()).cleanup(Policy.EXPIRE_ALL.options()).failures())
          .isEmpty();
      Location root = Location.of(table);
      for (ObjectInfo file : tender.store().list(root).toList()) {
        store.put(
            TABLE.resolve(file.location().relativeTo(root)),
            tender.store().readAll(file.location()));
      }
    }
  }
}
