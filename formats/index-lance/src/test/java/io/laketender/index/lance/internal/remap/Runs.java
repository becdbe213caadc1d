package io.laketender.index.lance.internal.remap;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.IndexReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.NodeBuilder;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Calls Laketender on a local table, and fails the test if the table fails. */
record Runs(ObjectStore store) {
  static final Runs LOCAL = new Runs(new LocalStore(false));

  /** Options written as {@code name=value}. */
  static Options options(String... settings) {
    Options options = Options.none();
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      Option<?> option =
          Stream.concat(CommonOptions.ALL.stream(), LanceOptions.ALL.stream())
              .filter(each -> each.name().equals(pair[0]))
              .findFirst()
              .orElseThrow();
      options = options.withText(option, pair[1]);
    }
    return options;
  }

  static TableIndexes indexes(Path table) {
    return LOCAL.table(table).read();
  }

  /** The index folders on disk that the latest version does not name. */
  static Set<String> unusedFolders(Path table) {
    Set<String> folders = new HashSet<>();
    Location root = Location.of(table).resolve(TableFolder.INDICES);
    Listings.all(LOCAL.store, root).forEach(file -> folders.add(file.location().parent().name()));
    indexes(table).entries().forEach(entry -> folders.remove(FilePaths.folderName(entry)));
    return folders;
  }

  static Path copy(Path table, Path target) {
    try (Stream<Path> files = Files.walk(table)) {
      for (Path file : files.toList()) {
        Files.copy(file, target.resolve(table.relativize(file)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return target;
  }

  IndexedTable table(Path table) {
    Environment environment =
        new Environment(store, Clock.systemUTC(), Workers.NONE, table, 256 << 20);
    return new IndexedTable(environment, TableFolder.main(Location.of(table)));
  }

  <T> T call(Path table, Function<Maintenance, T> call) {
    try (Laketender tender = Laketender.builder().store("file", store).build()) {
      return call.apply(tender.open(table.toString()));
    }
  }

  CompactionReport.Table compact(Path table, String... settings) {
    return only(call(table, opened -> opened.compact(options(settings))));
  }

  /** Compacts with the builder of the Lance that wrote the table, which can refill its indexes. */
  CompactionReport.Table compactAs(Exam.Judge writer, Path table, String... settings) {
    Options builder =
        writer == Exam.Judge.LANCEDB ? NodeBuilder.options(table.getParent()) : Options.none();
    return only(call(table, opened -> opened.compact(options(settings).over(builder))));
  }

  /** Plans and executes, and commits nothing. */
  List<RewriteResult> rewrite(Path table, String... settings) {
    return call(
        table,
        opened ->
            opened.plan(options(settings)).tasks().stream()
                .map(task -> opened.execute(task, Options.none()))
                .toList());
  }

  CompactionReport.Table commit(Path table, List<RewriteResult> results) {
    return only(call(table, opened -> opened.commit(results, Options.none())));
  }

  /** The first part of the index step alone, so that no fold can mend what it got wrong. */
  List<IndexReport.Index> catchUp(Path table, String... settings) {
    return new CatchUp(table(table), options(settings)).run();
  }

  List<IndexHealth> health(Path table) {
    return call(table, Maintenance::inspect).tables().get(0).indexes();
  }

  static void requireNone(List<Failure> failures) {
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.get(0).cause().getMessage(), failures.get(0).cause());
    }
  }

  private static CompactionReport.Table only(CompactionReport report) {
    requireNone(report.failures());
    assertThat(report.tables()).hasSize(1);
    return report.tables().get(0);
  }
}
