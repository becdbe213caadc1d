package io.laketender.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.spark.job.Saboteur;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;

/**
 * One spark-submit to a {@code local-cluster} of two executor processes, on an installation that
 * holds Spark's own jars and nothing of ours. The {@link Saboteur} is always there.
 */
final class Submission implements AutoCloseable {
  static final String JAR = System.getProperty("laketender.jar");

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin/java").toString();
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private final Path home;
  private final Map<String, String> environment;
  private Process driver;

  Submission(Path home) throws IOException {
    this.home = home;
    String classPath = Files.readString(Path.of(System.getProperty("spark.classpath")));
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String jar : classPath.split(File.pathSeparator)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    Files.createFile(home.resolve("RELEASE"));
    environment =
        Map.of(
            "SPARK_HOME", home.toString(),
            "SPARK_SCALA_VERSION", classPath.contains("spark-core_2.12") ? "2.12" : "2.13",
            "SPARK_LOCAL_IP", "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME", "127.0.0.1",
            "SPARK_LOCAL_DIRS", Files.createDirectory(home.resolve("scratch")).toString(),
            // No server takes these, but with them no client goes looking for others.
            "AWS_ACCESS_KEY_ID", "unknown-key",
            "AWS_SECRET_ACCESS_KEY", "unknown-secret",
            "GOOGLE_STORAGE_TOKEN", "unknown-token");
  }

  /** A jar of the classes that run under Spark. */
  String testJar() {
    String jar = home.resolve("test.jar").toString();
    String classes = Saboteur.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    String folder = Saboteur.class.getPackageName().replace('.', '/');
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    assertThat(tool.run(System.out, System.err, "cf", jar, "-C", classes, folder)).isZero();
    return jar;
  }

  Process start(String... arguments) throws IOException {
    List<String> submit = new ArrayList<>(List.of("--master", "local-cluster[2,1,1024]"));
    for (String setting : settings()) {
      submit.addAll(List.of("--conf", setting));
    }
    submit.addAll(List.of(arguments));
    driver = process(driverCommand(submit)).start();
    return driver;
  }

  /** What the driver has written to stderr. */
  String log() throws IOException {
    return Files.readString(home.resolve("driver.log"));
  }

  /** The ids of the processes that have run a task. */
  Set<String> executors() throws IOException {
    return Set.copyOf(Files.readAllLines(home.resolve(Saboteur.PROCESSES_FILE)));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    if (driver == null) {
      return;
    }
    List<ProcessHandle> executors = driver.descendants().toList();
    driver.getOutputStream().close();
    driver.waitFor(1, TimeUnit.MINUTES);
    executors.forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly().waitFor();
    // JUnit would warn of each link that it has to remove.
    for (File link : home.resolve("jars").toFile().listFiles()) {
      Files.delete(link.toPath());
    }
  }

  private List<String> settings() {
    return List.of(
        "spark.ui.enabled=false",
        "spark.master.rest.enabled=false",
        "spark.driver.extraJavaOptions=" + QUICK_START,
        "spark.executor.extraJavaOptions=" + QUICK_START,
        "spark.cores.max=2",
        "spark.scheduler.minRegisteredResourcesRatio=1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime=5min",
        "spark.task.maxFailures=2",
        "spark.plugins=" + Saboteur.class.getName(),
        Saboteur.NOTES + "=" + home);
  }

  /** Asks Spark's launcher for the JVM and its options, as the script spark-submit does. */
  private List<String> driverCommand(List<String> submit) throws IOException {
    List<String> launcher =
        new ArrayList<>(
            List.of(
                JAVA,
                "-cp",
                home.resolve("jars") + "/*",
                "org.apache.spark.launcher.Main",
                "org.apache.spark.deploy.SparkSubmit"));
    launcher.addAll(submit);
    String output = new String(process(launcher).start().getInputStream().readAllBytes(), UTF_8);
    return List.of(output.replaceFirst("^\0\n", "").split("\0"));
  }

  private ProcessBuilder process(List<String> command) {
    ProcessBuilder process =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectError(home.resolve("driver.log").toFile());
    process.environment().putAll(environment);
    return process;
  }
}
