package io.laketender.executor.internal.runtime;

import io.laketender.core.LaketenderException;
import io.laketender.core.report.Failure;
import io.laketender.executor.internal.concurrent.Interrupts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Notes what went wrong with one table, so that a run can go on to the next. */
public final class Failures {
  private final List<Failure> failures = new ArrayList<>();
  private final Consumer<Failure> listener;
  private final List<Failures> earlierSteps;

  /** The {@code listener} hears of each failure as it is noted. */
  public Failures(Consumer<Failure> listener) {
    this(listener, List.of());
  }

  private Failures(Consumer<Failure> listener, List<Failures> earlierSteps) {
    this.listener = listener;
    this.earlierSteps = earlierSteps;
  }

  /** The failures of a later step of the same call, in which these are not told again. */
  public Failures ofLaterStep() {
    return new Failures(listener, List.of(this));
  }

  /** The step's result, or empty if it failed. A cancellation ends the whole run instead. */
  public <T> Optional<T> attempt(String table, Supplier<T> step) {
    Interrupts.throwIfInterrupted();
    try {
      return Optional.of(step.get());
    } catch (RuntimeException | OutOfMemoryError e) {
      // What filled the heap belonged to this step, so the next table finds it free again.
      add(table, e);
      return Optional.empty();
    }
  }

  public boolean succeeds(String table, Runnable step) {
    Supplier<Runnable> running =
        () -> {
          step.run();
          return step;
        };
    return attempt(table, running).isPresent();
  }

  public void add(String table, Throwable cause) {
    Failure failure = new Failure(table, explain(table, cause));
    String message = failure.message();
    boolean told =
        failures.stream()
                .anyMatch(own -> own.table().equals(table) && own.message().equals(message))
            || earlierSteps.stream()
                .flatMap(step -> step.failures.stream())
                .anyMatch(earlier -> earlier.message().equals(message));
    if (!told) {
      failures.add(failure);
      listener.accept(failure);
    }
  }

  /** Takes over failures that the listener has heard of already. */
  public void include(List<Failure> noted) {
    failures.addAll(noted);
  }

  /** The failure as a user should see it. Throws if the real cause is a cancellation. */
  public static LaketenderException explain(String subject, Throwable cause) {
    if (cause instanceof CancellationException cancellation) {
      throw cancellation;
    }
    // An interrupt surfaces as whatever the I/O call that it hit chose to throw.
    Interrupts.throwIfInterrupted();
    if (cause instanceof OutOfMemoryError) {
      return new LaketenderException(
          subject
              + ": out of memory; raise the heap (-Xmx, in LAKETENDER_OPTS), or lower"
              + " --memory-limit or --num-threads",
          cause);
    }
    return cause instanceof LaketenderException known
        ? known
        : new LaketenderException(
            subject + ": unexpected " + cause + "; please report this", cause);
  }

  public boolean isEmpty() {
    return failures.isEmpty();
  }

  /** Those that were noted after the first {@code count}. */
  public List<Failure> after(int count) {
    return List.copyOf(failures.subList(count, failures.size()));
  }

  public List<Failure> toList() {
    return List.copyOf(failures);
  }
}
