package io.laketender.cli.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import picocli.CommandLine.Help.Ansi;

/**
 * Where a command writes: results to {@code out}, and all else to {@code err}.
 *
 * @param styled whether {@code out} shows bold type and colours
 * @param animated whether {@code err} can redraw a line
 */
public record Console(PrintWriter out, PrintWriter err, boolean styled, boolean animated) {
  /** The process's own streams. */
  public static Console system() {
    // Java cannot tell whether stderr alone is a terminal, so the launcher says.
    boolean terminal = Boolean.getBoolean("laketender.stderr.terminal");
    return new Console(
        new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true),
        new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
        Ansi.AUTO.enabled(),
        terminal && !"dumb".equals(System.getenv("TERM")));
  }

  public Page page() {
    return new Page(out, styled);
  }

  /** Prints a warning on one line. */
  public void warning(String message) {
    err.println("warning: " + Humanize.printable(message));
  }

  /** Prints an error on one line. */
  public void error(String message) {
    err.println("error: " + Humanize.printable(message));
  }
}
