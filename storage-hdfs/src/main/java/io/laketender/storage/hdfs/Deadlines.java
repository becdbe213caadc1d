package io.laketender.storage.hdfs;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Shortens Hadoop's waits, since the executor retries. Its defaults spend 15 minutes on a host that
 * is not there, and three on a name service whose NameNodes are all down.
 */
final class Deadlines {
  private static final Map<String, Integer> LIMITS =
      Map.of(
          "ipc.client.connect.max.retries", 0,
          "ipc.client.connect.max.retries.on.timeouts", 0,
          "ipc.client.connect.timeout", 5_000,
          "ipc.client.rpc-timeout.ms", 20_000,
          // With these pauses, the executor's tries together outlast a failover of half a minute.
          "dfs.client.failover.sleep.base.millis", 1_500,
          "dfs.client.failover.sleep.max.millis", 3_000,
          "dfs.client.retry.max.attempts", 2,
          "dfs.client.socket-timeout", 30_000,
          "dfs.datanode.socket.write.timeout", 60_000);

  private Deadlines() {}

  /** A copy with our limits. They outrank the site files, but not what the caller has set. */
  static Configuration applyTo(Configuration given) {
    Configuration limited = new Configuration(given);
    LIMITS.forEach((key, value) -> limit(limited, key, value));
    limit(limited, "dfs.client.failover.max.attempts", mostNameNodes(limited));
    return limited;
  }

  private static void limit(Configuration configuration, String key, int value) {
    String[] sources =
        Objects.requireNonNullElse(configuration.getPropertySources(key), new String[0]);
    if (Stream.of(sources).noneMatch("programmatically"::equals)) {
      configuration.setInt(key, value);
    }
  }

  /** As many failovers as that let one call try each NameNode of any name service. */
  private static int mostNameNodes(Configuration configuration) {
    return configuration.getPropsWithPrefix("dfs.ha.namenodes.").values().stream()
        .mapToInt(names -> names.split(",", -1).length)
        .max()
        .orElse(2);
  }
}
