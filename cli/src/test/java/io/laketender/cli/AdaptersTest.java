package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.multibindings.MapBinder;
import com.google.inject.multibindings.Multibinder;
import io.laketender.Laketender;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.table.TableFormat;
import io.laketender.storage.local.LocalStorageModule;
import io.laketender.table.ducklake.DuckLakeModule;
import io.laketender.table.ducklake.DuckLakeTableFormat;
import io.laketender.table.lance.LanceModule;
import io.laketender.table.lance.LanceTableFormat;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

/** The real adapters, however they are registered. Only the command line sees them all. */
class AdaptersTest {
  @TempDir Path folder;

  @Test
  void anAdapterThatIsDiscoveredInstalledAndPassedInCountsOnce() {
    try (Laketender tender =
        inject(
            Laketender.builder().format(new LanceTableFormat()).toModule(),
            new LanceModule(),
            new DuckLakeModule(),
            new LocalStorageModule())) {
      assertThat(tender.formats())
          .extracting(TableFormat::name)
          .containsExactly("ducklake", "lance");
      assertThat(tender.store().stat(Location.of(folder))).isEmpty();
    }
  }

  @Test
  void anOwnFormatIsAskedFirstThoughItIsRegisteredLast() {
    TableFormat own = DuckLakeTableFormat.over("mine", new SQLiteDataSource());

    try (Laketender tender =
        inject(
            Laketender.builder().toModule(),
            binder ->
                Multibinder.newSetBinder(binder, TableFormat.class).addBinding().toInstance(own))) {
      assertThat(tender.formats()).hasSize(3).first().isSameAs(own);
    }
  }

  @Test
  void anOwnStoreReplacesTheBuiltInOneByTheManualsRecipe() {
    InMemoryStore own = new InMemoryStore();
    own.put(Location.parse("s3://bucket/file"), new byte[3]);
    Module recipe =
        binder ->
            MapBinder.newMapBinder(binder, String.class, StoreFactory.class)
                .addBinding("s3")
                .toInstance(settings -> own);
    // Should the built-in store be chosen after all, it must reach no service.
    Map<String, String> nowhere =
        Map.of(
            "aws_endpoint",
            "http://127.0.0.1:1",
            "aws_access_key_id",
            "k",
            "aws_secret_access_key",
            "s");

    try (Laketender tender =
        inject(Laketender.builder().storageOptions(nowhere).toModule(), recipe)) {
      assertThat(tender.store().readAll(Location.parse("s3a://bucket/file"))).hasSize(3);
    }
  }

  @Test
  void eachKindOfCommitIsAnEvent() {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);
    String lake = LakeCase.named("checkpoint_defaults").load(CatalogKind.SQLITE, folder).target();
    long before = LanceJudge.of(table).version();
    List<RunEvent.Committed> commits = new CopyOnWriteArrayList<>();
    RunListener listener =
        event -> {
          if (event instanceof RunEvent.Committed commit) {
            commits.add(commit);
          }
        };

    try (Laketender tender =
        Laketender.builder().format(new LanceTableFormat()).runListener(listener).build()) {
      tender.open(table.toString()).index().requireSuccess();
      tender
          .open(table.toString())
          .updateConfig(Map.of("owner", "us"), Set.of(), Options.none())
          .requireSuccess();
      assertThat(commits)
          .extracting(RunEvent.Committed::reason, commit -> commit.origin().version().orElseThrow())
          .containsExactly(
              tuple(RunEvent.Committed.Reason.INDEX, before + 1),
              tuple(RunEvent.Committed.Reason.CONFIG, before + 2));
      commits.clear();
      tender.open(lake).optimize().requireSuccess();
      tender
          .open(lake)
          .updateConfig(Map.of("target_file_size", "1MB"), Set.of(), Options.none())
          .requireSuccess();
    }

    assertThat(commits)
        .extracting(RunEvent.Committed::reason)
        .startsWith(RunEvent.Committed.Reason.FLUSH)
        .contains(RunEvent.Committed.Reason.COMPACTION)
        .endsWith(RunEvent.Committed.Reason.CONFIG);
  }

  private static Laketender inject(Module... modules) {
    return Guice.createInjector(modules).getInstance(Laketender.class);
  }
}
