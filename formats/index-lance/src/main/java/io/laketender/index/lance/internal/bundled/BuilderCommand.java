package io.laketender.index.lance.internal.bundled;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of the builder: this JVM's own Java and class path. */
final class BuilderCommand {
  // Names, since neither class may be loaded here.
  private static final String MAIN_CLASS =
      BuilderCommand.class.getPackageName() + ".child.BuilderMain";
  private static final String LANCE_CLASS_FILE = "org/lance/Dataset.class";
  private static final String ARROW_ALLOCATOR = "arrow.allocation.manager.type";

  private BuilderCommand() {}

  static boolean isInstalled(ClassLoader libraries) {
    return libraries.getResource(LANCE_CLASS_FILE) != null;
  }

  /**
   * Prepares a start in this folder.
   *
   * @param textFormat of full-text segments, which lance-core takes from its environment
   */
  static ProcessBuilder in(Path home, ClassLoader libraries, int textFormat) throws IOException {
    // In a file, since a class path can be longer than a command line may be.
    Files.write(
        home.resolve("arguments"),
        arguments(libraries).stream().map(BuilderCommand::quoted).toList());
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder command = new ProcessBuilder(java, "@arguments").directory(home.toFile());
    command.environment().put("LANCE_FTS_FORMAT_VERSION", Integer.toString(textFormat));
    return command;
  }

  private static List<String> arguments(ClassLoader libraries) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=."));
    Optional.ofNullable(System.getProperty(ARROW_ALLOCATOR))
        .ifPresent(type -> arguments.add("-D" + ARROW_ALLOCATOR + "=" + type));
    arguments.addAll(List.of("-cp", classPath(libraries), MAIN_CLASS));
    return arguments;
  }

  private static String quoted(String argument) {
    return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** With absolute paths, because the builder has another working directory. */
  private static String classPath(ClassLoader libraries) {
    List<Path> entries = new ArrayList<>();
    for (ClassLoader loader = libraries; loader != null; loader = loader.getParent()) {
      if (loader instanceof URLClassLoader listed) {
        Stream.of(listed.getURLs()).flatMap(url -> localPath(url).stream()).forEach(entries::add);
      }
    }
    Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator))
        .map(Path::of)
        .forEach(entries::add);
    return entries.stream()
        .map(entry -> entry.toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static Optional<Path> localPath(URL url) {
    try {
      return url.getProtocol().equals("file")
          ? Optional.of(Path.of(url.toURI()))
          : Optional.empty();
    } catch (URISyntaxException | IllegalArgumentException e) {
      return Optional.of(Path.of(url.getPath()));
    }
  }
}
