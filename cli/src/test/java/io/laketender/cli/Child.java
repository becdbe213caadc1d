package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The real command in a process of its own, with all its output in a log. */
record Child(Process process, Path log) implements AutoCloseable {
  /** Starts it through a shell line, in which {@code "$@"} stands for the command. */
  static Child start(String shell, Path log, Object... arguments) throws IOException {
    Stream<Object> java =
        Stream.of(
            "sh",
            "-c",
            shell,
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            Main.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(java, Stream.of(arguments)).map(Object::toString).toList());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("LC_ALL", "C.UTF-8");
    return new Child(builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }

  /** Waits for the exit code, and returns the output. */
  String exitsWith(int expected) throws IOException, InterruptedException {
    int exitCode = process.waitFor();
    String output = Files.readString(log);
    assertThat(exitCode).as("exit code after:%n%s", output).isEqualTo(expected);
    return output;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
