package io.laketender.benchmarks.race;

import io.laketender.benchmarks.race.Contender.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Laketender's three entries: the library without and with fsync, and the command line. */
public final class LaketenderContenders {
  /** Stands for the clone's directory in a target or an option. */
  public static final String DIRECTORY = "{directory}";

  private final Path launcher;

  public LaketenderContenders(Path launcher) {
    this.launcher = launcher;
  }

  /** Takes the format's own options as {@code name=value}. */
  public List<Contender> all(Workload workload, String target, List<String> formatOptions) {
    List<String> call = new ArrayList<>();
    call.add(workload.prunes() ? "cleanup" : "compact");
    call.add(target);
    call.add(workload.prunes() ? "older_than=0" : "num_threads=" + Contender.THREADS);
    call.addAll(formatOptions);
    return List.of(
        new Contender("laketender", Role.MEASURED, () -> LaketenderWorker.start(false, call)),
        new Contender("durable", Role.DURABLE, () -> LaketenderWorker.start(true, call)),
        new Contender("command", Role.COMMAND, () -> new ColdCommand(it -> command(call, it))));
  }

  /** The library, planning a compaction that it does not run. */
  public Contender planner(String target) {
    List<String> call = List.of("compact", target, "dry_run=true");
    return new Contender("planner", Role.MEASURED, () -> LaketenderWorker.start(false, call));
  }

  private List<String> command(List<String> call, Path directory) {
    List<String> command = new ArrayList<>(List.of(launcher.toString(), call.get(0), call.get(1)));
    for (String option : call.subList(2, call.size())) {
      String[] nameAndValue = option.split("=", 2);
      command.add("--" + nameAndValue[0].replace('_', '-') + "=" + nameAndValue[1]);
    }
    command.add("--quiet");
    return command.stream().map(word -> word.replace(DIRECTORY, directory.toString())).toList();
  }
}
