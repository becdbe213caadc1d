package io.laketender.spark.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.Laketender;
import io.laketender.OptionsJson;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.Option;
import io.laketender.spark.SparkCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;

/**
 * A user's Spark job. For each line of its input it compacts a target and prints how that went, so
 * that several tests can share a cluster.
 */
public final class CompactingJob {
  /** Holds storage options as KEY=VALUE lines, and stands for each machine's own secrets. */
  public static final String SECRETS_FILE = "secrets";

  public static final String DONE = "done";
  public static final String CANCELLED = "cancelled";

  private CompactingJob() {}

  /** A line holds a mishap, a folder for notes, a target and JSON options, between tabs. */
  public static void main(String[] arguments) throws IOException {
    SparkContext spark = SparkContext.getOrCreate();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split("\t");
      System.out.println(compact(spark, Mishap.valueOf(words[0]), words[1], words[2], words[3]));
    }
    spark.stop();
  }

  private static String compact(
      SparkContext spark, Mishap mishap, String notes, String target, String options)
      throws IOException {
    SparkCluster cluster = SparkCluster.of(spark);
    if (mishap != Mishap.NO_CREDENTIALS) {
      cluster =
          cluster.withExecutorSetUp(
              builder ->
                  builder
                      .storageOptions(secrets(notes))
                      .store("file", mishap.disk(Path.of(notes))));
    }
    if (mishap == Mishap.CANCELLATION) {
      interruptThisThreadOnce(Path.of(notes, Mishap.STRUCK_FILE));
    }
    try (Laketender tender =
        Laketender.builder().storageOptions(secrets(notes)).fsync(false).cluster(cluster).build()) {
      List<Option<?>> known =
          tender.formats().stream().flatMap(format -> format.options().stream()).toList();
      tender.open(target).compact(OptionsJson.read(options, known)).requireSuccess();
      return DONE;
    } catch (CancellationException e) {
      return Thread.interrupted() ? CANCELLED : "cancelled, but no longer interrupted";
    } catch (LaketenderException e) {
      e.printStackTrace();
      return e.getMessage();
    }
  }

  private static Map<String, String> secrets(String notes) throws IOException {
    Path file = Path.of(notes, SECRETS_FILE);
    return Files.notExists(file)
        ? Map.of()
        : Files.readAllLines(file).stream()
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static void interruptThisThreadOnce(Path appears) {
    Thread compacting = Thread.currentThread();
    Thread watching =
        new Thread(
            () -> {
              while (Files.notExists(appears)) {
                LockSupport.parkNanos(10_000_000);
              }
              compacting.interrupt();
            });
    watching.setDaemon(true);
    watching.start();
  }
}
