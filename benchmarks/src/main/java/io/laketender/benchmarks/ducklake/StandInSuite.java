package io.laketender.benchmarks.ducklake;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.Suite.Contents;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The plainest DuckLake workloads, for a machine without the extension. */
public final class StandInSuite implements Suite {

  private final LaketenderContenders laketender;

  public StandInSuite(LaketenderContenders laketender) {
    this.laketender = laketender;
  }

  @Override
  public String name() {
    return "DuckLake";
  }

  @Override
  public String inputName() {
    return "stand-in";
  }

  @Override
  public boolean has(Workload workload) {
    return !workload.needsLance() && !workload.needsLake();
  }

  @Override
  public void write(Workload workload, int files, Path directory) throws IOException {
    StandInInputs.write(workload, files, new LakeLayout(directory));
  }

  @Override
  public List<Contender> contenders(RaceKind kind, Workload workload) {
    return List.of(
        LakeLayout.laketender(laketender, kind, workload, List.of()),
        new Contender("stand-in", Role.REFERENCE_PEER, () -> StandIn.start(kind, workload)));
  }

  @Override
  public Contents contents(Path directory) throws IOException {
    return StandInJudge.contents(new LakeLayout(directory));
  }

  @Override
  public List<Read> reads() {
    Job scan = directory -> StandInJudge.read(new LakeLayout(directory), "true");
    Job filter = directory -> StandInJudge.read(new LakeLayout(directory), Events.SELECTIVE_FILTER);
    return List.of(new Read("Scan", scan::time), new Read("Lookup", filter::time));
  }
}
