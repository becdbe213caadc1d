package io.laketender.benchmarks.ducklake;

import static io.laketender.benchmarks.ducklake.DuckDb.literal;

import io.laketender.benchmarks.race.Contender;
import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Job;
import io.laketender.benchmarks.race.LaketenderContenders;
import io.laketender.benchmarks.race.NodeScript;
import io.laketender.benchmarks.race.RaceKind;
import io.laketender.benchmarks.race.Sortable;
import io.laketender.benchmarks.race.Suite;
import io.laketender.benchmarks.race.Suite.Contents;
import io.laketender.benchmarks.race.Worker;
import io.laketender.benchmarks.race.Workload;
import io.laketender.testsupport.ducklake.ExtensionClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lakes with a DuckDB file as their catalog, which the extension writes, maintains and reads. */
public final class DuckLakeSuite implements Suite, Sortable {
  private static final int PARTITIONS = 200;
  private static final long LEAST_SORT_MEMORY = 240 << 20;
  private static final String CONTENTS =
      """
      SELECT count(*), (bit_xor(hash(%s)) >> 1)::VARCHAR,
        (SELECT count(*) + count(delete_file) FROM ducklake_list_files('lake', 't')),
        (SELECT coalesce(sum(data_file_size_bytes), 0) FROM ducklake_list_files('lake', 't')),
        (SELECT count(*) FROM ducklake_snapshots('lake')),
        greatest(0, count(*) - (SELECT coalesce(sum(record_count), 0)
          FROM __ducklake_metadata_lake.ducklake_data_file WHERE end_snapshot IS NULL))
      FROM lake.t
      """;

  private final LaketenderContenders laketender;
  private final ExtensionClient duckDb = new ExtensionClient();

  private DuckLakeSuite(LaketenderContenders laketender) {
    this.laketender = laketender;
    duckDb.execute(
        "SET threads = %d; SET enable_external_file_cache = false".formatted(Contender.THREADS));
  }

  /** This suite where the extension's file is named, and otherwise the stand-in's. */
  public static Suite orStandIn(LaketenderContenders laketender) {
    return ExtensionClient.isAvailable()
        ? new DuckLakeSuite(laketender)
        : new StandInSuite(laketender);
  }

  @Override
  public String name() {
    return "DuckLake";
  }

  @Override
  public boolean has(Workload workload) {
    return !workload.needsLance();
  }

  @Override
  public void write(Workload workload, int files, Path directory) {
    int inlined = workload == Workload.INLINED ? workload.rowsPerFile() : 0;
    duckDb.execute(attach(directory, "DATA_INLINING_ROW_LIMIT " + inlined));
    try {
      duckDb.execute(Events.VOCABULARY);
      duckDb.execute(definition(workload));
      for (int index = 0; index < files; index++) {
        duckDb.execute(
            "INSERT INTO lake.t SELECT *%s FROM (%s)"
                .formatted(
                    workload == Workload.PARTITIONS ? ", id % " + PARTITIONS : "",
                    Events.query(index, workload.rowsPerFile())));
      }
      if (workload.hasDeletes()) {
        duckDb.execute("DELETE FROM lake.t WHERE " + Workload.DELETED_ROWS);
      }
    } finally {
      duckDb.execute("DETACH lake");
    }
  }

  @Override
  public List<Contender> contenders(RaceKind kind, Workload workload) {
    String call =
        switch (workload) {
          case DELETES -> "CALL ducklake_rewrite_data_files('lake', delete_threshold => 0.1)";
          case INLINED -> "CALL ducklake_flush_inlined_data('lake')";
          default -> "CALL ducklake_merge_adjacent_files('lake')";
        };

    return List.of(
        LakeLayout.laketender(laketender, kind, workload, List.of()),
        new Contender(
            "extension", Role.REFERENCE_PEER, () -> script(call).start(kind, Path::toString)));
  }

  @Override
  public Contents contents(Path directory) {
    duckDb.execute(attach(directory, "READ_ONLY"));
    try {
      String line = duckDb.lines(CONTENTS.formatted(LakeLayout.COLUMNS)).get(0);
      long[] it = Stream.of(line.split("\\|")).mapToLong(Long::parseLong).toArray();
      return new Contents(it[0], it[1], it[2], it[3], it[4], it[5]);
    } finally {
      duckDb.execute("DETACH lake");
    }
  }

  @Override
  public List<Read> reads() {
    return List.of(
        new Read("Scan", directory -> timeToRead(directory, "true")),
        new Read("Lookup", directory -> timeToRead(directory, Events.SELECTIVE_FILTER)));
  }

  @Override
  public Workload workloadToSort() {
    return Workload.BATCHES;
  }

  @Override
  public Contender sorter(long memoryLimit) {
    return LakeLayout.laketender(
        laketender, RaceKind.COMMAND, workloadToSort(), Sortable.options(memoryLimit));
  }

  @Override
  public double timeQuery(Path directory) {
    return timeToRead(directory, FILTER);
  }

  /** Each is a new process, with as much memory as Laketender gives its DuckDB at least. */
  @Override
  public List<Job> plainSorts(long memoryLimit) {
    long memory = Math.max(memoryLimit, LEAST_SORT_MEMORY);
    Job embedded =
        directory -> {
          try (Worker process = Worker.startJava(PlainSort.class, Long.toString(memory))) {
            process.run(directory);
          }
        };
    Job withExtension =
        directory -> {
          try (Contender.Runner process =
              script(PlainSort.statements("lake.t", directory, memory))
                  .start(RaceKind.COMMAND, Path::toString)) {
            process.run(directory);
          }
        };
    return List.of(embedded, withExtension);
  }

  @Override
  public String writeTinyTables(int count, Path directory) {
    duckDb.execute(attach(directory, "DATA_INLINING_ROW_LIMIT 0") + "; BEGIN");
    for (int table = 0; table < count; table++) {
      duckDb.execute("CREATE TABLE lake.t%d AS FROM range(500)".formatted(table));
    }
    duckDb.execute("COMMIT; DETACH lake");
    return "ducklake:" + new LakeLayout(directory).catalog();
  }

  @Override
  public void close() {
    duckDb.close();
  }

  private double timeToRead(Path directory, String condition) {
    duckDb.execute(attach(directory, "READ_ONLY") + "; DESCRIBE lake.t");
    try {
      long start = System.nanoTime();
      duckDb.execute(
          "SELECT bit_xor(hash(%s)) FROM lake.t WHERE %s".formatted(LakeLayout.COLUMNS, condition));
      return (System.nanoTime() - start) / 1e6;
    } finally {
      duckDb.execute("DETACH lake");
    }
  }

  private static NodeScript script(String call) {
    return new NodeScript(
        DuckLakeSuite.class, "extension.js", List.of(String.valueOf(Contender.THREADS), call));
  }

  private static String definition(Workload workload) {
    String columns = "id BIGINT, msg VARCHAR, ts TIMESTAMP, kind VARCHAR, score DOUBLE";
    return switch (workload) {
      case PARTITIONS ->
          "CREATE TABLE lake.t (%s, part INT); ALTER TABLE lake.t SET PARTITIONED BY (part)"
              .formatted(columns);
      case SORTED ->
          "CREATE TABLE lake.t (%s); ALTER TABLE lake.t SET SORTED BY (score)".formatted(columns);
      default -> "CREATE TABLE lake.t (%s)".formatted(columns);
    };
  }

  private static String attach(Path directory, String option) {
    LakeLayout lake = new LakeLayout(directory);
    return "ATTACH %s AS lake (DATA_PATH %s, OVERRIDE_DATA_PATH true, %s)"
        .formatted(literal("ducklake:" + lake.catalog()), literal(lake.dataPath() + "/"), option);
  }
}
