package io.laketender.cli;

import io.laketender.Laketender;
import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.command.ExitCode;
import io.laketender.cli.internal.console.Console;
import io.laketender.cli.internal.console.StopSignals;
import io.laketender.core.storage.ScratchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The {@code laketender} command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (Boolean.getBoolean("laketender.tmpdir.own")) {
      takeOverTemporaryFolder();
    }
    skipSearches();
    System.exit(run(arguments, builder -> {}));
  }

  /**
   * Runs one command line as this process's main work, which takes over Ctrl-C and SIGTERM.
   *
   * @param setUp has the last word on the library's settings, once the flags are accepted
   * @return the exit code
   */
  public static int run(String[] arguments, Consumer<Laketender.Builder> setUp) {
    skipSlowStartUpWork();
    configureLogging(List.of(arguments));
    WarmUp warmUp = new WarmUp(List.of(arguments));
    try (warmUp) {
      Console console = Console.system();
      StopSignals.interruptThisThread(console, ExitCode.STOPPED);
      return new Cli(console, setUp).run(arguments);
    }
  }

  /** The launcher makes one for each run, since native libraries are unpacked there and stay. */
  private static void takeOverTemporaryFolder() {
    try {
      ScratchFolder folder = ScratchFolder.takeOver(Path.of(System.getProperty("java.io.tmpdir")));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
    } catch (IOException unusable) {
      // Many runs need no temporary file, and one that does will say why it cannot have it.
    }
  }

  private static void remove(ScratchFolder folder) {
    try {
      folder.close();
    } catch (IOException e) {
      // The next run removes what is left.
    }
  }

  /** Libraries look for these at length. A program that calls {@link #run} may need them to. */
  private static void skipSearches() {
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.getProperties().putIfAbsent("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
    System.getProperties().putIfAbsent("jna.platform.library.path", "");
  }

  /** One small injector, used once, gains nothing from generated code or recorded stack traces. */
  private static void skipSlowStartUpWork() {
    System.setProperty("guice_bytecode_gen_option", "DISABLED");
    System.setProperty("guice_include_stack_traces", "OFF");
    System.setProperty("picocli.disable.closures", "true");
  }

  /** The logger reads its settings once, and not safely if two threads are the first to log. */
  private static void configureLogging(List<String> arguments) {
    boolean verbose = arguments.contains("--verbose") || arguments.contains("-v");
    if (verbose || arguments.indexOf("watch") == 0) {
      System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
      System.setProperty("org.slf4j.simpleLogger.dateTimeFormat", "HH:mm:ss.SSS");
    }
    if (verbose) {
      System.setProperty("org.slf4j.simpleLogger.log.io.laketender", "debug");
    } else {
      // A run that waits for a store says so.
      System.setProperty(
          "org.slf4j.simpleLogger.log.io.laketender.executor.internal.storage", "warn");
    }
    LoggerFactory.getLogger(Main.class).debug("Running on Java {}", Runtime.version());
  }
}
