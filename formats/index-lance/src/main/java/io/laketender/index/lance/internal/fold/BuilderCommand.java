package io.laketender.index.lance.internal.fold;

import io.laketender.index.lance.internal.fold.builder.BuildOrder;
import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command line of the builder: this JVM's own Java and class path. */
final class BuilderCommand {
  // Names, since neither class may be loaded here.
  private static final String MAIN_CLASS = BuildOrder.class.getPackageName() + ".BuilderMain";
  private static final String LANCE_CLASS_FILE = "org/lance/Dataset.class";
  private static final String ARROW_ALLOCATOR = "arrow.allocation.manager.type";

  private BuilderCommand() {}

  /** The arguments of {@link #java}, or empty if lance-core is not among the libraries. */
  static Optional<List<String>> arguments(ClassLoader libraries) {
    if (libraries.getResource(LANCE_CLASS_FILE) == null) {
      return Optional.empty();
    }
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
    return Optional.of(arguments);
  }

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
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
