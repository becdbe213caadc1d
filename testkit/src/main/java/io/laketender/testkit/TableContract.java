package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the suites of a table format share: a table of three small fragments, and its adapter. */
abstract class TableContract {
  static final int ROWS = 10;
  private static final long MEMORY = 64 << 20;

  @TempDir Path folder;
  TestTable table;
  FaultyStore faults;
  ManifestStore manifests;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** A new table, whose files and catalog may lie in this empty local folder. */
  protected abstract TestTable newTable(Path folder) throws Exception;

  @BeforeEach
  final void writeThreeFragments() throws Exception {
    table = filledTable("first");
    faults = new FaultyStore(table.store());
    manifests = open(table, faults);
  }

  @AfterEach
  final void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  final TestTable filledTable(String name) throws Exception {
    TestTable filled = newTable(Files.createDirectory(folder.resolve(name)));
    opened.push(filled);
    IntStream.range(0, 3).forEach(fragment -> filled.append(ROWS));
    return filled;
  }

  final ManifestStore open(TestTable of, ObjectStore store) {
    Environment environment =
        new Environment(store, Clock.systemUTC(), Workers.NONE, folder, MEMORY);
    List<ManifestStore> histories = of.format().open(of.target(), environment);
    histories.forEach(opened::push);
    assertThat(histories).as("the histories at the target of one table").hasSize(1);
    return histories.get(0);
  }

  final Snapshot snapshot() {
    return manifests.snapshot(table.name(), Options.none());
  }

  /** A task of the fragments from index {@code from} up to {@code to} of the latest version. */
  final RewriteTask plan(int from, int to) {
    Snapshot snapshot = snapshot();
    List<Fragment> sources = snapshot.fragments().subList(from, to);
    return new RewriteTask(
        table.name(), snapshot.version(), sources, snapshot.describeRewrite(sources));
  }

  final RewriteResult rewrite(RewriteTask task) {
    return manifests.fileFormat().rewrite(task, context());
  }

  final CommitOutcome commit(RewriteResult result) {
    List<CommitOutcome> outcomes = manifests.commit(List.of(result), Options.none(), () -> {});
    assertThat(outcomes).as("the outcomes of one result").hasSize(1);
    return outcomes.get(0);
  }

  final RewriteContext context() {
    return context(faults, "", rows -> {});
  }

  final RewriteContext context(ObjectStore store, String mark, LongConsumer progress) {
    return new Context(store, Workers.NONE, Workers.NONE, MEMORY, folder, mark, progress);
  }

  final List<Object> rows() {
    return List.copyOf(table.rows());
  }

  static List<Location> filesOf(RewriteResult result) {
    return result.fragments().stream().flatMap(fragment -> fragment.files().stream()).toList();
  }

  private record Context(
      ObjectStore store,
      Workers workers,
      Workers io,
      long memoryLimit,
      Path temporaryFolder,
      String fileMark,
      LongConsumer progress)
      implements RewriteContext {
    @Override
    public void advance(long rows) {
      progress.accept(rows);
    }
  }
}
