package io.laketender.cli.internal.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Console;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.ProgressDisplay;
import io.laketender.cli.internal.view.RunLog;
import io.laketender.cli.internal.view.View;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.ProgressListener;
import io.laketender.core.event.RunListener;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Shows how a command ended, in the form that the flags ask for. */
final class Output {
  private static final int LAST = 200;

  private final Console console;
  private final ProgressDisplay progress;

  @Option(names = "--json", order = LAST, description = "Print the result as one JSON document.")
  private boolean json;

  @Option(
      names = {"-q", "--quiet"},
      order = LAST + 1,
      description = "Print only errors and blocked work, and JSON if asked for.")
  private boolean quiet;

  @Option(
      names = {"-v", "--verbose"},
      order = LAST + 2,
      description = "Print whole lists, a log, and stack traces.")
  private boolean verbose;

  @Option(
      names = "--log",
      paramLabel = "FORMAT",
      order = LAST + 3,
      description = "Log each commit and each round of deletes as it happens, as text or json.")
  private @Nullable String logFormat;

  // Where a watcher's reports go, which must not come between the lines of a JSON log.
  private Console reports;

  Output(Console console) {
    this.reports = console;
    this.console = console;
    this.progress = new ProgressDisplay(console, System::nanoTime);
  }

  RunListener progress() {
    return RunListener.of(quiet ? ProgressListener.NONE : progress);
  }

  /** The log of a command that has one result: on stderr, and only if asked for. */
  RunListener log() {
    return askedFormat().map(format -> logTo(console.err(), format)).orElse(event -> {});
  }

  /** The log of a command that runs until stopped: on stdout, unless its results have that. */
  RunListener serviceLog() {
    if (quiet && logFormat == null) {
      return event -> {};
    }
    RunLog.Format format = askedFormat().orElse(json ? RunLog.Format.JSON : RunLog.Format.TEXT);
    if (format == RunLog.Format.JSON) {
      reports = new Console(console.err(), console.err(), false, false);
    }
    return logTo(json ? console.err() : console.out(), format);
  }

  private Optional<RunLog.Format> askedFormat() {
    return Optional.ofNullable(logFormat)
        .map(text -> EngineFlags.parse("--log", RunLog.Format.TYPE, text));
  }

  private RunListener logTo(PrintWriter stream, RunLog.Format format) {
    return new RunLog(
        format,
        Clock.systemUTC(),
        line -> {
          progress.close();
          stream.println(line);
        });
  }

  /** Says on stderr what is going on. */
  void notice(String text) {
    if (!quiet) {
      console.err().println(Humanize.printable(text));
    }
  }

  /** Shows one of a stream of results; in JSON, each takes one line. */
  void showOneOfMany(View view) {
    print(view, ObjectNode::toString);
  }

  /** Shows a result and returns its exit code. */
  int show(View view) {
    print(view, ObjectNode::toPrettyString);
    if (!view.failures().isEmpty()) {
      return ExitCode.FAILED;
    }
    return view.callsForMaintenance() ? ExitCode.MAINTENANCE_DUE : ExitCode.DONE;
  }

  /** Shows why there is no result and returns the exit code for it. */
  int fail(Throwable failure) {
    progress.close();
    boolean stopped = failure instanceof CancellationException || Thread.interrupted();
    String message =
        stopped ? "stopped; what was committed stays, so run again to finish" : explain(failure);
    if (json) {
      ObjectNode document = JsonNodeFactory.instance.objectNode();
      document.putArray("failures").addObject().putNull("table").put("error", message);
      document.putArray("blocked");
      console.out().println(document.toPrettyString());
    }
    error(message, failure);
    if (stopped) {
      return ExitCode.STOPPED;
    }
    return failure instanceof InvalidOptionException ? ExitCode.BAD_USAGE : ExitCode.FAILED;
  }

  private void print(View view, Function<ObjectNode, String> layout) {
    progress.close();
    List<Failure> failures =
        withoutRepeats(view.failures().stream().map(NativeLibraries::explained).toList());
    if (json) {
      console.out().println(layout.apply(document(view, failures)));
    } else if (!quiet) {
      view.print(reports.page(), verbose);
    }
    view.blocked().forEach(work -> console.warning(work.message()));
    failures.forEach(failure -> error(failure.message(), failure.cause()));
  }

  private static ObjectNode document(View view, List<Failure> failures) {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    view.writeTo(document);
    ArrayNode list = document.putArray("failures");
    for (Failure failure : failures) {
      list.addObject().put("table", failure.table()).put("error", failure.cause().getMessage());
    }
    ArrayNode blocked = document.putArray("blocked");
    for (BlockedWork work : view.blocked()) {
      blocked
          .addObject()
          .put("table", work.table())
          .put("step", work.stepName())
          .put("reason", work.reason());
    }
    return document;
  }

  private void error(String message, Throwable cause) {
    console.error(message);
    if (verbose) {
      cause.printStackTrace(console.err());
    }
  }

  private static String explain(Throwable failure) {
    if (failure instanceof LaketenderException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof OutOfMemoryError) {
      return "out of memory; lower --memory-limit or --num-threads, or raise -Xmx in"
          + " LAKETENDER_OPTS";
    }
    return "unexpected " + failure + "; please report it with the output of --verbose";
  }

  /** One damaged table fails each step of a run for the same reason. */
  private static List<Failure> withoutRepeats(List<Failure> failures) {
    Set<String> seen = new HashSet<>();
    return failures.stream().filter(failure -> seen.add(failure.message())).toList();
  }
}
