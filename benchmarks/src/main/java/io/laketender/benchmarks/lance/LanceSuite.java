package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.Limit;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.lance.compaction.CompactionMode;

/** The workloads as Lance datasets of one file version. */
public final class LanceSuite implements Suite {
  private final LanceJudge judge = new LanceJudge();
  private final String fileVersion;
  private final LaketenderContenders laketender;
  private final Path lanceDbHome;

  public LanceSuite(String fileVersion, LaketenderContenders laketender, Path lanceDbHome) {
    this.fileVersion = fileVersion;
    this.laketender = laketender;
    this.lanceDbHome = lanceDbHome;
  }

  /** The dataset in a directory, which LanceDB opens as a database with the table "table". */
  static Path table(Path directory) {
    return directory.resolve("table.lance");
  }

  @Override
  public String name() {
    return "Lance " + fileVersion;
  }

  @Override
  public boolean has(Workload workload) {
    return true;
  }

  @Override
  public void write(Workload workload, int files, Path directory) throws IOException {
    new LanceInputs(fileVersion, table(directory).toString()).write(workload, files);
  }

  @Override
  public List<Contender> contenders(Workload workload) {
    List<Contender> contenders = new ArrayList<>();
    contenders.addAll(
        laketender.all(
            workload, table(Path.of(LaketenderContenders.DIRECTORY)).toString(), List.of()));
    contenders.add(
        new Contender(
            "lance-core",
            Role.REFERENCE_PEER,
            () -> LanceCorePeer.start(workload, CompactionMode.REENCODE)));
    // Binary copy cannot drop rows: it would only run the re-encoding peer a second time.
    if (!workload.prunes() && !workload.hasDeletes()) {
      contenders.add(
          new Contender(
              "binary-copy",
              Role.PEER,
              () -> LanceCorePeer.start(workload, CompactionMode.FORCE_BINARY_COPY)));
    }
    contenders.add(
        new Contender("lancedb", Role.PEER, () -> LanceDbPeer.start(workload, lanceDbHome)));
    if (!workload.prunes()) {
      contenders.addAll(Limit.contenders(".lance"));
    }
    return contenders;
  }

  public Contender planner() {
    return laketender.planner(table(Path.of(LaketenderContenders.DIRECTORY)).toString());
  }

  String fileVersion() {
    return fileVersion;
  }

  @Override
  public Contents contents(Path directory) throws IOException {
    return judge.contents(table(directory));
  }

  @Override
  public List<Read> reads() {
    return List.of(
        new Read("scan", directory -> judge.scan(table(directory))),
        new Read("take", directory -> judge.takeRandomRows(table(directory))));
  }
}
