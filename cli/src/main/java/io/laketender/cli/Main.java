package io.laketender.cli;

import io.laketender.Laketender;
import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.command.ExitCode;
import io.laketender.cli.internal.console.Console;
import io.laketender.cli.internal.console.StopSignals;
import java.util.List;
import java.util.function.Consumer;

/** The {@code laketender} command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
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
    Console console = Console.system();
    StopSignals.interruptThisThread(console, ExitCode.STOPPED);
    return new Cli(console, setUp).run(arguments);
  }

  /** One small injector, used once, gains nothing from generated code or recorded stack traces. */
  private static void skipSlowStartUpWork() {
    System.setProperty("guice_bytecode_gen_option", "DISABLED");
    System.setProperty("guice_include_stack_traces", "OFF");
    System.setProperty("picocli.disable.closures", "true");
  }

  /** The logger reads its level once, and is first used before the flags are parsed. */
  private static void configureLogging(List<String> arguments) {
    if (arguments.contains("--verbose") || arguments.contains("-v")) {
      System.setProperty("org.slf4j.simpleLogger.log.io.laketender", "debug");
    }
  }
}
