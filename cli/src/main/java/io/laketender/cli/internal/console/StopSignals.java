package io.laketender.cli.internal.console;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Turns Ctrl-C and SIGTERM into an interrupt, which is how a run is cancelled. A shutdown hook
 * would not do: the storage clients' own hooks would close them while the run still removes its
 * output.
 */
public final class StopSignals {
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final Thread runner;
  private final Console console;
  private final int forcedExitCode;

  private StopSignals(Thread runner, Console console, int forcedExitCode) {
    this.runner = runner;
    this.console = console;
    this.forcedExitCode = forcedExitCode;
  }

  /** From now on, the first signal interrupts this thread and a second ends the process. */
  public static void interruptThisThread(Console console, int forcedExitCode) {
    try {
      new StopSignals(Thread.currentThread(), console, forcedExitCode).install();
    } catch (ReflectiveOperationException unsupported) {
      // The signals then end the process at once, which a table survives as it does a crash.
    }
  }

  // By reflection, since javac warns of any mention of sun.misc and the warning cannot be silenced.
  private void install() throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    InvocationHandler onSignal =
        (proxy, method, arguments) -> {
          stop();
          return null;
        };
    Object handler =
        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handlerType}, onSignal);
    Method handle = signal.getMethod("handle", signal, handlerType);
    for (String name : List.of("INT", "TERM")) {
      handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
  }

  private void stop() {
    if (stopping.getAndSet(true)) {
      Runtime.getRuntime().halt(forcedExitCode);
    }
    String newLine = console.animated() ? System.lineSeparator() : "";
    console.err().println(newLine + "stopping and tidying up; signal again to quit at once");
    runner.interrupt();
  }
}
