package io.laketender.benchmarks.race;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.benchmarks.race.Contender.Runner;
import io.laketender.benchmarks.race.Contender.Sample;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A contender in a process of its own, so that its memory can be measured and it warms up alone. It
 * is sent a directory per line, and answers each with the milliseconds that its job took.
 */
public final class Worker implements Runner {
  private final Process process;
  private final Writer requests;
  private final BufferedReader answers;

  private Worker(Process process) {
    this.process = process;
    this.requests = process.outputWriter(UTF_8);
    this.answers = process.inputReader(UTF_8);
  }

  public static Worker start(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    builder.environment().putAll(Contender.ENVIRONMENT);
    return new Worker(builder.start());
  }

  /** Starts a class of this module whose {@code main} calls {@link #serve}. */
  public static Worker startJava(Class<?> main, String... arguments) throws IOException {
    return start(java(main, arguments));
  }

  /** The command that runs a class of this module. */
  public static List<String> java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--add-opens=java.base/java.nio=ALL-UNNAMED");
    command.addAll(List.of("-XX:+UseSerialGC", "-Xms112m", "-Xmn48m", "-XX:MinHeapFreeRatio=20"));
    command.addAll(List.of("-XX:MaxHeapFreeRatio=50", "-XX:-ShrinkHeapInSteps"));
    command.addAll(
        List.of("-XX:FreqInlineSize=60", "-XX:MaxInlineLevel=6", "-XX:InlineSmallCode=500"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** The worker's side of the conversation. */
  @SuppressWarnings("SystemOut")
  public static void serve(Job job) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      System.out.println(job.time(Path.of(line)));
    }
  }

  @Override
  public Sample run(Path directory) throws IOException {
    requests.write(directory + "\n");
    requests.flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException("its process ended early; the reason is printed above");
    }
    return new Sample(Double.parseDouble(answer), ResidentMemory.peakBytes(process));
  }

  @Override
  public void close() {
    process.destroy();
  }
}
