package io.laketender.benchmarks.race;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Laketender as a library: built once, and timed from opening a table to closing it. */
public final class LaketenderWorker {
  private LaketenderWorker() {}

  /** A call is the operation, the target, and then options as {@code name=value}. */
  static Worker start(List<String> call) throws IOException {
    return Worker.startJava(LaketenderWorker.class, call.toArray(String[]::new));
  }

  public static void main(String[] arguments) throws IOException {

    try (Laketender tender = Laketender.builder().fsync(false).build()) {
      Worker.serve(directory -> run(tender, callOn(directory, arguments)));
    }
  }

  private static List<String> callOn(Path directory, String[] arguments) {
    return Stream.of(arguments)
        .map(word -> word.replace(LaketenderContenders.DIRECTORY, directory.toString()))
        .toList();
  }

  private static void run(Laketender tender, List<String> call) {
    Options options = Options.none();
    for (String option : call.subList(2, call.size())) {
      String[] nameAndValue = option.split("=", 2);
      options = options.withText(optionNamed(tender, nameAndValue[0]), nameAndValue[1]);
    }
    try (Maintenance table = tender.open(call.get(1))) {
      List<Failure> failures =
          switch (call.get(0)) {
            case "cleanup" -> table.cleanup(options).failures();
            case "optimize" -> table.optimize(options).failures();
            default -> table.compact(options).failures();
          };
      if (!failures.isEmpty()) {
        throw failures.get(0).cause();
      }
    }
  }

  private static Option<?> optionNamed(Laketender tender, String name) {
    return Stream.concat(
            CommonOptions.ALL.stream(),
            tender.formats().stream().flatMap(format -> format.options().stream()))
        .filter(option -> option.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no option is named " + name));
  }
}
