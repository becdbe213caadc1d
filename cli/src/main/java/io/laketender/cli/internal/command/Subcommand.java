package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.Option;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** What all commands do alike: set the library up, show progress, and report how it went. */
abstract class Subcommand implements Callable<Integer> {
  final Session session;
  final OptionFlags flags;
  @Mixin final EngineFlags engine = new EngineFlags();
  @Mixin final Output output;

  Subcommand(Session session, OptionFlags flags) {
    this.session = session;
    this.flags = flags;
    this.output = new Output(session.console());
  }

  /** Takes as flags the options that any format reads in these steps. */
  Subcommand(Session session, Option.Step... steps) {
    this(session, OptionFlags.ofSteps(session.formats(), List.of(steps)));
  }

  /** Returns the exit code. */
  abstract int run(Laketender tender);

  /** Adds what this command alone needs to the library. */
  void configure(Laketender.Builder builder) {}

  /** What writes the record of this command's changes. */
  RunListener log() {
    return output.log();
  }

  final CommandLine describe() {
    CommandLine commandLine = new CommandLine(this);
    flags.addTo(commandLine.getCommandSpec());
    return commandLine;
  }

  @Override
  public final Integer call() {
    try (Laketender tender = build()) {
      return run(tender);
    } catch (RuntimeException | Error failure) {
      return output.fail(NativeLibraries.explained(failure));
    }
  }

  private Laketender build() {
    Laketender.Builder builder = engine.builder().runListener(output.progress()).runListener(log());
    configure(builder);
    session.setUp().accept(builder);
    return builder.build();
  }
}
