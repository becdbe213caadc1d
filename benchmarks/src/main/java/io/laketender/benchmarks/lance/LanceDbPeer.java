package io.laketender.benchmarks.lance;

import static java.util.Objects.requireNonNull;

import io.laketender.benchmarks.race.ColdCommand;
import io.laketender.benchmarks.race.Worker;
import io.laketender.benchmarks.race.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** LanceDB's {@code optimize()}, from npm, which is installed on first use. */
final class LanceDbPeer {
  private static final String LANCEDB = "@lancedb/lancedb@0.40.0";
  private static final String ARROW = "apache-arrow@18.1.0";

  private LanceDbPeer() {}

  /** Starts Node.js on the packages under {@code home}. */
  static Worker start(Workload workload, Path home) throws IOException {
    if (!Files.exists(home.resolve("node_modules/@lancedb/lancedb"))) {
      install(home);
    }
    String job = workload.prunes() ? "prune" : "compact";
    return Worker.start(List.of("node", "--eval", script(), home.toString(), job));
  }

  private static void install(Path home) throws IOException {
    try (ColdCommand npm =
        new ColdCommand(
            prefix -> List.of("npm", "install", "--prefix", prefix.toString(), LANCEDB, ARROW))) {
      npm.run(Files.createDirectories(home));
    } catch (IOException e) {
      throw new IOException(
          "cannot install %s: %s; install Node.js, or leave lancedb out of --contenders"
              .formatted(LANCEDB, e.getMessage()),
          e);
    }
  }

  private static String script() throws IOException {
    try (InputStream script = requireNonNull(LanceDbPeer.class.getResourceAsStream("lancedb.js"))) {
      return new String(script.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
