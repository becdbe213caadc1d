package io.laketender.benchmarks.lance;

import io.laketender.benchmarks.race.ColdCommand;
import io.laketender.benchmarks.race.NodeScript;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** LanceDB's {@code optimize()}, from npm, which is installed on first use. */
final class LanceDbPeer {
  private static final String LANCEDB = "@lancedb/lancedb@0.40.0";
  private static final String ARROW = "apache-arrow@18.1.0";

  private LanceDbPeer() {}

  /** Takes the folder of its {@code node_modules}, and storage options as {@code name=value}. */
  static NodeScript script(Workload workload, Path home, List<String> options) throws IOException {
    if (!Files.exists(home.resolve("node_modules/@lancedb/lancedb"))) {
      install(home);
    }
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of(home.toString(), workload.prunes() ? "prune" : "compact"));
    arguments.addAll(options);
    return new NodeScript(LanceDbPeer.class, "lancedb.js", arguments);
  }

  private static void install(Path home) throws IOException {
    try (ColdCommand npm =
        new ColdCommand(
            prefix -> List.of("npm", "install", "--prefix", prefix.toString(), LANCEDB, ARROW))) {
      npm.run(Files.createDirectories(home));
    } catch (IOException e) {
      throw new IOException(
          "cannot install %s: %s; install Node.js and npm".formatted(LANCEDB, e.getMessage()), e);
    }
  }
}
