package io.laketender.benchmarks.ducklake;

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

/** The events workloads as a DuckLake whose catalog is a DuckDB file. */
public final class DuckLakeSuite implements Suite {
  private static final String SELECTIVE_FILTER = "id BETWEEN 500 AND 999";

  private final LaketenderContenders laketender;

  public DuckLakeSuite(LaketenderContenders laketender) {
    this.laketender = laketender;
  }

  @Override
  public String name() {
    return "DuckLake";
  }

  @Override
  public boolean has(Workload workload) {
    return !workload.hasEmbeddings() && !workload.prunes() && !workload.hasIndex();
  }

  @Override
  public void write(Workload workload, int files, Path directory) throws IOException {
    LakeInputs.write(workload, files, new LakeLayout(directory));
  }

  @Override
  public List<Contender> contenders(Workload workload) {
    LakeLayout clone = new LakeLayout(Path.of(LaketenderContenders.DIRECTORY));
    List<String> options = List.of("data_path=" + clone.dataPath() + "/", "delete_threshold=0.1");
    List<Contender> contenders = new ArrayList<>();
    contenders.addAll(laketender.all(workload, "ducklake:" + clone.catalog(), options));
    contenders.add(new Contender("stand-in", Role.REFERENCE_PEER, () -> StandIn.start(workload)));
    contenders.addAll(Limit.contenders(".parquet"));
    return contenders;
  }

  @Override
  public Contents contents(Path directory) throws IOException {
    return LakeJudge.contents(new LakeLayout(directory));
  }

  @Override
  public List<Read> reads() {
    return List.of(
        new Read("scan", directory -> LakeJudge.read(new LakeLayout(directory), "true")),
        new Read(
            "filter", directory -> LakeJudge.read(new LakeLayout(directory), SELECTIVE_FILTER)));
  }
}
