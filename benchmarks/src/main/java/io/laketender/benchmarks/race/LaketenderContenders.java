package io.laketender.benchmarks.race;

import io.laketender.benchmarks.race.Contender.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Laketender's entries. A call is the operation, the target, and options as {@code name=value}. */
public final class LaketenderContenders {
  /** Stands for the clone's place in a target or an option. */
  public static final String DIRECTORY = "{directory}";

  private static final String NAME = "Laketender";

  private final Path launcher;

  public LaketenderContenders(Path launcher) {
    this.launcher = launcher;
  }

  /** The call that does a workload's job. */
  public static List<String> call(Workload workload, String target, List<String> formatOptions) {
    String threads = "num_threads=" + Contender.THREADS;
    List<String> call =
        new ArrayList<>(
            switch (workload) {
              case HISTORY -> List.of("cleanup", target, "older_than=0");
              // Like the peer, it is not to prune a cached input once that is a week old.
              case INDEXED_SMALL -> List.of("optimize", target, threads, "older_than=3650d");
              default -> List.of("compact", target, threads);
            });
    call.addAll(formatOptions);
    return call;
  }

  /** Takes what {@link #DIRECTORY} stands for in a command. The library works on local disk. */
  public Contender of(RaceKind kind, List<String> call, Function<Path, String> place) {
    return new Contender(
        NAME,
        Role.MEASURED,
        () ->
            kind.isWarm()
                ? LaketenderWorker.start(call)
                : new ColdCommand(
                    directory -> command(call, place.apply(directory)),
                    // The launcher archives the classes that the run before has met, once.
                    List.of(
                        "env", "LAKETENDER_ARCHIVE_AFTER=200", launcher.toString(), "--version")));
  }

  private List<String> command(List<String> call, String place) {
    List<String> command = new ArrayList<>(List.of(launcher.toString(), call.get(0), call.get(1)));
    for (String option : call.subList(2, call.size())) {
      String[] nameAndValue = option.split("=", 2);
      command.add("--" + nameAndValue[0].replace('_', '-') + "=" + nameAndValue[1]);
    }
    command.addAll(List.of("--no-fsync", "--quiet"));
    return command.stream().map(word -> word.replace(DIRECTORY, place)).toList();
  }
}
