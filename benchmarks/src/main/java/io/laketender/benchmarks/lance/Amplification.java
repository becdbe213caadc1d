package io.laketender.benchmarks.lance;

import io.laketender.Laketender;
import io.laketender.benchmarks.race.WorkDirectory;
import io.laketender.benchmarks.race.Workload;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Strategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.lance.Dataset;

/** Counts the bytes that compaction writes when it follows each small append. */
public record Amplification(LanceSuite suite, WorkDirectory work, double scale) {
  private static final int ROUNDS = 1_000;

  public String markdown() throws IOException {
    try (Laketender tender = Laketender.builder().fsync(false).build()) {
      Options tiered = Options.none().with(CommonOptions.STRATEGY, Strategy.TIERED);
      return String.format(Locale.ROOT, "%n### %s, %,d rounds%n%n", suite.name(), rounds())
          + "| Compaction | MB appended | MB rewritten | Ratio | Most fragments |\n"
          + "|---|--:|--:|--:|--:|\n"
          + row(
              "Laketender, `tiered`",
              dataset -> {
                try (Maintenance table = tender.open(dataset.uri())) {
                  table.compact(tiered).requireSuccess();
                }
              })
          + row("lance-core", Dataset::compact);
    } finally {
      work.removeClones();
    }
  }

  private int rounds() {
    return (int) Math.max(2, ROUNDS * scale);
  }

  private String row(String name, Consumer<Dataset> compaction) throws IOException {
    Path table = LanceSuite.table(work.vacant("amplification"));
    LanceInputs writer = new LanceInputs(suite.fileVersion(), table.toString(), Map.of());
    LiveFiles files = new LiveFiles(table);
    long appended = 0;
    long rewritten = 0;
    int mostFragments = 0;
    try (BufferAllocator allocator = new RootAllocator();
        GeneratedRows rows = new GeneratedRows(allocator, Workload.TRICKLE, rounds());
        Dataset dataset = writer.createEmpty(rows.getVectorSchemaRoot(), allocator)) {
      VectorSchemaRoot batch = rows.getVectorSchemaRoot();
      while (rows.loadNextBatch()) {
        writer.append(dataset, batch, allocator).close();
        appended += files.addedBytes(dataset);
        compaction.accept(dataset);
        rewritten += files.addedBytes(dataset);
        mostFragments = Math.max(mostFragments, dataset.getFragments().size());
      }
      if (dataset.countRows() != (long) rounds() * Workload.TRICKLE.rowsPerFile()) {
        throw new IOException(name + " changed the number of rows");
      }
    }
    return String.format(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %.1f× | %d |%n",
        name,
        appended / 1e6,
        rewritten / 1e6,
        (double) rewritten / appended,
        mostFragments);
  }

  /** The latest version's data files. Those that it drops are deleted, to spare the disk. */
  private static final class LiveFiles {
    private final Path table;
    private Set<Path> known = Set.of();

    LiveFiles(Path table) {
      this.table = table;
    }

    long addedBytes(Dataset dataset) throws IOException {
      dataset.checkoutLatest();
      Set<Path> live =
          LanceJudge.dataFiles(dataset)
              .map(file -> table.resolve("data").resolve(file.getPath()))
              .collect(Collectors.toSet());
      long bytes = 0;
      for (Path file : live) {
        bytes += known.contains(file) ? 0 : Files.size(file);
      }
      for (Path file : known) {
        if (!live.contains(file)) {
          Files.delete(file);
        }
      }
      known = live;
      return bytes;
    }
  }
}
