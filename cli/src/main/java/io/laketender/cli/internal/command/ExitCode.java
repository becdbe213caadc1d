package io.laketender.cli.internal.command;

/** How the process ends. Scripts rely on these numbers. */
public final class ExitCode {
  /** Done, nothing to do, or done with skips that the result reports. */
  public static final int DONE = 0;

  /** A table failed or was refused. */
  public static final int FAILED = 1;

  public static final int BAD_USAGE = 2;
  public static final int MAINTENANCE_DUE = 3;

  /** Stopped by a signal, as shells report Ctrl-C. */
  public static final int STOPPED = 130;

  private ExitCode() {}
}
