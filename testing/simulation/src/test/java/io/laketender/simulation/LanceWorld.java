package io.laketender.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.TableFormat;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.LanceTableFormat;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.IntStream;

/** A Lance table, which lance-core judges. */
final class LanceWorld implements World {
  private enum Step {
    APPEND,
    SLOW_APPEND,
    DELETE,
    UPDATE,
    HOT_UPDATE,
    REFRESH_COLUMN,
    ADD_COLUMN,
    DROP_COLUMN,
    TAG,
    UNTAG,
    RESTORE
  }

  private final InMemoryStore store;
  private final Model model;
  private final Dice dice;
  private final LanceFiles files;
  private final LanceReader reader;
  private final LanceWriter writer;
  private final List<Runnable> begun = new ArrayList<>();

  LanceWorld(Means means) {
    store = means.store();
    model = means.model();
    dice = means.dice();
    files = new LanceFiles(store);
    reader = new LanceReader(files);
    writer = new LanceWriter(means, files);
  }

  LanceWriter writer() {
    return writer;
  }

  @Override
  public String target() {
    return LanceFiles.TABLE.toString();
  }

  @Override
  public TableFormat format(Run run) {
    return new LanceTableFormat();
  }

  @Override
  public List<Fault.Scope> faultScopes() {
    return List.of(Fault.Scope.STORAGE_CALL, Fault.Scope.STORAGE_CHANGE, Fault.Scope.MANIFEST_PUT);
  }

  @Override
  public Options randomCompaction() {
    return Options.none()
        .with(LanceOptions.TARGET_ROWS_PER_FRAGMENT, dice.pick(List.of(6L, 12L, 1000L)))
        .withText(
            LanceOptions.COMPACTION_MODE, dice.pick(List.of("auto", "reencode", "try_binary_copy")))
        .with(CommonOptions.COMMIT_BATCH_BYTES, dice.pick(List.of(1L, 1L << 30)))
        .with(CommonOptions.NUM_THREADS, dice.pick(List.of(1L, 1L, 2L)));
  }

  @Override
  public Options randomCleanup() {
    return Options.none();
  }

  @Override
  public void neglect() {
    IntStream.range(0, 5).forEach(fragment -> writer.beginAppend().run());
    writer.delete(List.of(1L, 8L));
  }

  @Override
  public Options thoroughCompaction() {
    return Options.none()
        .with(LanceOptions.TARGET_ROWS_PER_FRAGMENT, 7L)
        .with(CommonOptions.COMMIT_BATCH_BYTES, 1L)
        .with(CommonOptions.NUM_THREADS, 1L);
  }

  @Override
  public String write(List<Run> running) {
    Step step = dice.oneIn(4) ? Step.APPEND : dice.pick(List.of(Step.values()));
    List<Long> ids = dice.some(model.latest().stream().map(Row::id).toList());
    switch (step) {
      case APPEND -> {
        finishWriting();
        writer.beginAppend().run();
      }
      case SLOW_APPEND -> beginAppend();
      case HOT_UPDATE -> updateHotRow();
      case DELETE -> writer.delete(ids);
      case UPDATE -> writer.update(ids);
      case REFRESH_COLUMN -> writer.refreshColumn(ids);
      case ADD_COLUMN -> writer.addColumn(ids);
      case DROP_COLUMN -> writer.dropColumn();
      case TAG -> tag(running);
      case UNTAG -> dice.some(model.tagged()).forEach(this::untag);
      case RESTORE -> writer.restore(dice.pick(model.retained()));
    }
    return step.name();
  }

  @Override
  public void beginAppend() {
    begun.add(writer.beginAppend());
  }

  @Override
  public void updateHotRow() {
    writer.update(model.hotRow());
  }

  @Override
  public Set<Location> filesOf(long version) {
    return Set.copyOf(reader.filesOf(version));
  }

  @Override
  public void finishWriting() {
    begun.forEach(Runnable::run);
    begun.clear();
  }

  @Override
  public NavigableSet<Long> versions() {
    return files.versions();
  }

  @Override
  public Map<Long, List<Row>> read(Set<Long> versions) {
    return versions.stream().collect(toMap(version -> version, reader::rowsAt));
  }

  @Override
  public Map<Long, List<Row>> judge(Set<Long> versions, Path emptyFolder) {
    Copies.toDisk(store, LanceFiles.TABLE, emptyFolder);
    Map<Long, List<Row>> rows = new HashMap<>();
    for (long version : versions) {
      List<Integer> columns = LanceFiles.columns(files.manifest(version));
      List<List<Object>> scanned = LanceJudge.of(emptyFolder).atVersion(version).scan();
      rows.put(
          version, Row.sorted(scanned.stream().map(values -> LanceFiles.row(columns, values))));
    }
    return rows;
  }

  @Override
  public Set<Location> reachable() {
    Set<Location> reached = new HashSet<>();
    model.tagged().forEach(version -> reached.add(tagOf(version)));
    versions().forEach(version -> reached.addAll(reader.filesOf(version)));
    return reached;
  }

  /**
   * An old version may be tagged after a cleanup has planned, but not once it has looked at the
   * tags again in order to delete. Nothing can guard that moment.
   */
  private void tag(List<Run> running) {
    boolean expiring = running.stream().anyMatch(run -> run.hasListed("tags", "data"));
    long version = expiring ? versions().last() : dice.pick(model.retained());
    long size = files.require(LanceFiles.manifestOf(version)).size();
    store.put(
        tagOf(version),
        "{\"version\":%d,\"manifestSize\":%d}".formatted(version, size).getBytes(UTF_8));
    model.tagged().add(version);
  }

  private void untag(long version) {
    store.delete(List.of(tagOf(version)));
    model.tagged().remove(version);
  }

  private static Location tagOf(long version) {
    return LanceFiles.TABLE.resolve("_refs/tags/v" + version + ".json");
  }
}
