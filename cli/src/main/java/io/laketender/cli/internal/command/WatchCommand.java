package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.Watcher;
import io.laketender.cli.internal.metrics.Health;
import io.laketender.cli.internal.metrics.MetricsServer;
import io.laketender.cli.internal.metrics.WatchMetrics;
import io.laketender.cli.internal.view.PollView;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.ValueType;
import io.laketender.core.report.WatchReport;
import io.laketender.table.lance.LanceOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    description = {
      "Optimize tables whenever it pays, until stopped.",
      "The strategy is tiered unless --strategy says otherwise."
    })
final class WatchCommand extends FleetCommand {
  private static final ValueType<Long> PORT = ValueType.count(0, 65_535);

  @Parameters(arity = "0..*", paramLabel = "TARGET", description = TargetCommand.TARGET_HELP)
  private List<String> targets = List.of();

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      description = "Serve /metrics for Prometheus, /live and /health on this port; 0 picks one.")
  private @Nullable String metricsPort;

  @Option(
      names = "--metrics-address",
      paramLabel = "ADDRESS",
      description = "The address to serve them on. Default: 127.0.0.1.")
  private String metricsAddress = "127.0.0.1";

  @Option(
      names = "--stall-timeout",
      paramLabel = "DURATION",
      description =
          "/live fails while a poll has made no progress for this long. Default: 2 minutes.")
  private String stallTimeout = "2m";

  private @Nullable WatchMetrics metrics;

  WatchCommand(Session session) {
    super(session);
    flags.without(CommonOptions.REWRITE_ALL, LanceOptions.RETRAIN).beside(Watcher.OPTIONS);
  }

  @Override
  List<String> targets() {
    return targets;
  }

  @Override
  RunListener log() {
    return output.serviceLog();
  }

  @Override
  void configure(Laketender.Builder builder) {
    if (metricsPort != null) {
      metrics = new WatchMetrics(Clock.systemUTC());
      builder.runListener(metrics);
    }
  }

  @Override
  int run(Laketender tender) {
    Watcher watcher = fleet(tender).watcher(flags.values());
    Duration patience = EngineFlags.parse("--stall-timeout", ValueType.DURATION, stallTimeout);
    if (metricsPort == null || metrics == null) {
      output.notice("watching; Ctrl-C or SIGTERM stops");
      watcher.run(this::show);
    } else {
      int port = EngineFlags.parse("--metrics-port", PORT, metricsPort).intValue();
      runWithMetrics(watcher, metrics, port, patience);
    }
    // Being stopped is how a watcher ends well.
    Thread.interrupted();
    return ExitCode.DONE;
  }

  private void runWithMetrics(Watcher watcher, WatchMetrics metrics, int port, Duration patience) {
    Health health = new Health(metrics, watcher::stalledFor, patience);
    try (MetricsServer server = MetricsServer.start(metricsAddress, port, metrics, health)) {
      output.notice(
          "watching; metrics at http://" + metricsAddress + ":" + server.port() + "/metrics");
      watcher.run(
          poll -> {
            metrics.record(poll);
            show(poll);
          });
    }
  }

  private void show(WatchReport poll) {
    output.showOneOfMany(new PollView(poll, Instant.now()));
  }
}
