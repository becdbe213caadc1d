package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Sortable;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.Suite.Contents;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The workloads as Lance datasets of one file version. */
public record LanceSuite(
    String fileVersion, LanceStorage storage, LaketenderContenders laketender, Path lanceDbHome)
    implements Suite, Sortable {
  private static final String TARGET = table(Path.of(LaketenderContenders.DIRECTORY)).toString();

  /** The dataset in a directory, which LanceDB opens as a database with the table "table". */
  static Path table(Path directory) {
    return directory.resolve("table.lance");
  }

  @Override
  public String name() {
    return "Lance";
  }

  @Override
  public String inputName() {
    return name() + " " + fileVersion;
  }

  @Override
  public boolean has(Workload workload) {
    return !workload.needsLake();
  }

  @Override
  public void write(Workload workload, int files, Path directory) throws IOException {
    new LanceInputs(fileVersion, storage.table(directory), storage.directOptions())
        .write(workload, files);
  }

  @Override
  public List<Contender> contenders(RaceKind kind, Workload workload) {
    List<String> options =
        storage.options().entrySet().stream().map(it -> it.getKey() + "=" + it.getValue()).toList();
    List<String> call =
        LaketenderContenders.call(
            workload, TARGET, options.stream().map(it -> "storage_option=" + it).toList());
    List<Contender> contenders = new ArrayList<>();
    contenders.add(laketender.of(kind, call, storage::uri));
    contenders.add(
        new Contender(
            "LanceDB",
            Role.REFERENCE_PEER,
            () -> LanceDbPeer.script(workload, lanceDbHome, options).start(kind, storage::uri)));
    if (kind.isWarm() && BinaryCopyPeer.canWin(workload)) {
      contenders.add(new Contender("binary copy", Role.PEER, BinaryCopyPeer::start));
    }
    return contenders;
  }

  /** Lance skips no page without an index. */
  @Override
  public Workload workloadToSort() {
    return Workload.INDEXED_BATCHES;
  }

  @Override
  public Contender sorter(long memoryLimit) {
    return laketender.of(
        RaceKind.COMMAND,
        LaketenderContenders.call(workloadToSort(), TARGET, Sortable.options(memoryLimit)),
        storage::uri);
  }

  @Override
  public double timeQuery(Path directory) throws IOException {
    Job query = clone -> new LanceJudge(storage.directOptions()).scan(storage.table(clone), FILTER);
    return query.time(directory);
  }

  @Override
  public String writeTinyTables(int count, Path directory) throws IOException {
    for (int table = 0; table < count; table++) {
      new LanceInputs(fileVersion, directory.resolve("t" + table + ".lance").toString(), Map.of())
          .write(Workload.TRICKLE, 1);
    }
    return directory.toString();
  }

  /** The library, planning a compaction that it does not run. */
  public Contender planner() {
    return laketender.of(
        RaceKind.LIBRARY, List.of("compact", TARGET, "dry_run=true"), storage::uri);
  }

  @Override
  public Contents contents(Path directory) throws IOException {
    return new LanceJudge(storage.directOptions()).contents(storage.table(directory));
  }

  @Override
  public List<Read> reads() {
    return storage.reads();
  }

  @Override
  public Map<String, Double> traffic() {
    return storage.traffic();
  }
}
