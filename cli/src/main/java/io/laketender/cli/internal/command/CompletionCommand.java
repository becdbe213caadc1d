package io.laketender.cli.internal.command;

import io.laketender.cli.internal.console.Console;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print the completion script for bash and zsh.",
    footer = "%nTo use it, add this to your shell's profile:%n  source <(laketender completion)")
final class CompletionCommand implements Runnable {
  private final Console console;

  CompletionCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    console.out().println(AutoComplete.bash("laketender", new Cli(console).commandLine()));
  }
}
