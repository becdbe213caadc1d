package io.laketender.benchmarks.race;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.laketender.benchmarks.race.Contender.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** What no compactor can beat: the kernel copying the input bytes, with no thought for a format. */
public final class Limit {
  private Limit() {}

  /** The limit without and with fsync, for data files whose names end in the given way. */
  public static List<Contender> contenders(String suffix) {
    return List.of(
        new Contender("limit", Role.LIMIT, () -> Worker.startJava(Limit.class, suffix, "false")),
        new Contender(
            "limit-fsync", Role.LIMIT, () -> Worker.startJava(Limit.class, suffix, "true")));
  }

  public static void main(String[] arguments) throws IOException {
    Worker.serve(directory -> copy(directory, arguments[0], Boolean.parseBoolean(arguments[1])));
  }

  private static void copy(Path directory, String suffix, boolean fsync) throws IOException {
    List<Path> inputs =
        Trees.files(directory).stream().filter(file -> file.toString().endsWith(suffix)).toList();
    IntStream.range(0, Contender.THREADS)
        .parallel()
        .forEach(
            thread ->
                concatenate(share(inputs, thread), directory.resolve("copy-" + thread), fsync));
  }

  private static List<Path> share(List<Path> inputs, int thread) {
    return inputs.subList(
        inputs.size() * thread / Contender.THREADS,
        inputs.size() * (thread + 1) / Contender.THREADS);
  }

  private static void concatenate(List<Path> inputs, Path output, boolean fsync) {
    try (FileChannel target = FileChannel.open(output, CREATE_NEW, WRITE)) {
      for (Path input : inputs) {
        append(input, target);
      }
      if (fsync) {
        target.force(true);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void append(Path input, FileChannel target) throws IOException {
    try (FileChannel source = FileChannel.open(input)) {
      long size = source.size();
      long position = 0;
      while (position < size) {
        position += source.transferTo(position, size - position, target);
      }
    }
  }
}
