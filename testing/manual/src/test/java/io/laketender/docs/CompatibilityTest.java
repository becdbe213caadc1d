package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds today's code to the lists that were frozen from the first release's manual. */
class CompatibilityTest {
  @Test
  void everyCommandStillHasItsFlags() throws IOException {
    Map<String, CommandLine> commands =
        FlagTables.leaves(new Cli(Console.system()).commandLine())
            .collect(Collectors.toMap(FlagTables::nameOf, command -> command));

    for (String line : released("flags.txt")) {
      String[] parts = line.split(": ");
      assertThat(commands).containsKey(parts[0]);
      assertThat(commands.get(parts[0]).getCommandSpec().optionsMap())
          .as(parts[0])
          .containsKeys(parts[1].split(" "));
    }
  }

  @Test
  void everyOptionStillHasItsConstantAndType() throws Exception {
    for (String line : released("options.txt")) {
      String[] parts = line.split(" ");
      String type = Class.forName(parts[0]).getField(parts[1]).getGenericType().getTypeName();

      assertThat(type.replaceAll("\\w+[.$]| ", "")).as(parts[1]).isEqualTo(parts[2]);
    }
  }

  /** The command line's {@code JsonKeysTest} finds each key of its list in real output. */
  @Test
  void everyJsonKeyIsStillChecked() throws IOException {
    assertThat(Files.readAllLines(Manual.PROJECT.resolve("cli/src/test/resources/json-keys.txt")))
        .containsAll(released("json-keys.txt"));
  }

  @Test
  @Timeout(120)
  void everyMetricIsStillServedWithItsLabel(@TempDir Path folder) throws Exception {
    LanceJudge.of(folder.resolve("events.lance"))
        .write(Batches.sample(0, 120), it -> it.maxRowsPerFile(10));
    Path damaged = Files.createDirectories(folder.resolve("damaged.lance/_versions"));
    Files.writeString(damaged.resolve("1.manifest"), "not a manifest");

    List<String> served = metricsAfterOnePoll(folder).lines().toList();

    for (String line : released("metrics.txt")) {
      String[] parts = line.split(" ");
      String series =
          parts.length == 1 ? parts[0] + "[ {].*" : parts[0] + "\\{(.*,)?" + parts[1] + ".*";
      assertThat(served).as(line).anyMatch(sample -> sample.matches(series));
    }
  }

  private static String metricsAfterOnePoll(Path folder) throws Exception {
    StringWriter output = new StringWriter();
    PrintWriter both = new PrintWriter(output, true);
    Cli cli = new Cli(new Console(both, both, false, false));
    Thread watch =
        new Thread(() -> cli.run("watch", folder.toString(), "--older-than=0", "--metrics-port=0"));
    watch.start();
    try {
      String metrics = "";
      while (!Pattern.compile("(?m)^laketender_polls_total\\S* 1").matcher(metrics).find()) {
        assertThat(watch.isAlive()).as("%s", output).isTrue();
        Thread.sleep(50);
        Matcher address =
            Pattern.compile("(http://127\\.0\\.0\\.1:\\S+)\\s").matcher(output.toString());
        metrics = address.find() ? get(URI.create(address.group(1))) : "";
      }
      return metrics;
    } finally {
      watch.interrupt();
      watch.join();
    }
  }

  private static String get(URI address) throws IOException {
    try (InputStream body = address.toURL().openStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static List<String> released(String list) throws IOException {
    List<String> lines = Files.readAllLines(Manual.RELEASED.resolve(list));
    assertThat(lines).isNotEmpty();
    return lines;
  }
}
