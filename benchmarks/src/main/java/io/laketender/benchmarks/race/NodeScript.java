package io.laketender.benchmarks.race;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.laketender.benchmarks.race.Contender.Runner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A peer in Node.js: a resource that defines {@code maintain(place)}, given some arguments. */
public record NodeScript(Class<?> owner, String resource, List<String> arguments) {
  /** Takes the way in which the script is told of the table in a directory, in a cold race. */
  public Runner start(RaceKind kind, Function<Path, String> place) throws IOException {
    String script = text(owner, resource) + text(NodeScript.class, "peer.js");
    List<String> command = new ArrayList<>(List.of("node", "--eval", script));
    command.addAll(arguments);
    return kind.isWarm()
        ? Worker.start(with(command, "-"))
        : new ColdCommand(directory -> with(command, place.apply(directory)));
  }

  private static List<String> with(List<String> command, String last) {
    List<String> whole = new ArrayList<>(command);
    whole.add(last);
    return whole;
  }

  private static String text(Class<?> owner, String resource) throws IOException {
    try (InputStream script = requireNonNull(owner.getResourceAsStream(resource))) {
      return new String(script.readAllBytes(), UTF_8);
    }
  }
}
