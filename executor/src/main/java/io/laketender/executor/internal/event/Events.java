package io.laketender.executor.internal.event;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import io.laketender.core.table.RunMonitor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The events of the runs on one target.
 *
 * <p>A delete is seen in the store, which adapters call without knowing for which run, and runs may
 * overlap. So each thread carries what it is working on, and hands that on with its jobs.
 */
public final class Events implements RunMonitor {
  private final RunListener listener;
  private final Runnable heartbeat;

  // Not static: what a listener does to another target is no part of the run that called it.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<@Nullable Scope> current = new ThreadLocal<>();

  private record Cause(RunEvent.Deleted.Reason reason, long bytes) {
    static final Cause EXPIRED = new Cause(RunEvent.Deleted.Reason.EXPIRED, 0);
    static final Cause DISCARDED = new Cause(RunEvent.Deleted.Reason.DISCARDED, 0);

    static Cause of(UnreachedFile file) {
      return new Cause(
          file.verified() ? RunEvent.Deleted.Reason.UNREFERENCED : RunEvent.Deleted.Reason.ORPHANED,
          file.file().size());
    }
  }

  /** The deletes that belong together, and what they have come to. */
  private record Round(Function<Location, Cause> causes, AtomicLong objects, AtomicLong bytes) {
    Round(Function<Location, Cause> causes) {
      this(causes, new AtomicLong(), new AtomicLong());
    }

    Cause count(Location object) {
      Cause cause = causes.apply(object);
      if (!cause.equals(Cause.DISCARDED)) {
        objects.incrementAndGet();
        bytes.addAndGet(cause.bytes());
      }
      return cause;
    }
  }

  private record Scope(String runId, Optional<String> location, AtomicLong version, Round round) {
    private static final long UNKNOWN = Long.MIN_VALUE;

    Scope(String runId, Optional<String> location) {
      this(runId, location, new AtomicLong(UNKNOWN), new Round(object -> Cause.DISCARDED));
    }

    RunEvent.Origin origin(String otherwise) {
      long seen = version.get();
      return new RunEvent.Origin(
          runId,
          location.orElse(otherwise),
          seen == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(seen));
    }
  }

  /** The {@code heartbeat} is run at each sign of life. */
  public Events(RunListener listener, Runnable heartbeat) {
    this.listener = listener;
    this.heartbeat = heartbeat;
  }

  /** Does the work as a new run. */
  public <T> T run(Supplier<T> work) {
    // Unique rather than secret: SecureRandom would cost every run its start-up time.
    ThreadLocalRandom random = ThreadLocalRandom.current();
    String runId = new UUID(random.nextLong(), random.nextLong()).toString();
    return within(new Scope(runId, Optional.empty()), work);
  }

  /** Does a part of the run that concerns the dataset or lake at this location. */
  public <T> T at(String location, Supplier<T> work) {
    stillWorking();
    return within(
        scope().map(outer -> new Scope(outer.runId(), Optional.of(location))).orElse(null), work);
  }

  /** As {@link #at}, for work without a result. */
  public void runAt(String location, Runnable work) {
    at(location, returning(work));
  }

  /** Does work that deletes expired versions. Unless it throws, the caller tells of the expiry. */
  public <T> T expiring(Supplier<T> work) {
    Round round = new Round(object -> Cause.EXPIRED);
    try {
      return in(round, work);
    } catch (RuntimeException cutShort) {
      ended(round);
      throw cutShort;
    }
  }

  /** Does work that deletes these files. Any other delete of a run discards a file of its own. */
  public <T> T deleting(List<UnreachedFile> files, Supplier<T> work) {
    Map<Location, Cause> causes = new HashMap<>();
    files.forEach(file -> causes.put(file.file().location(), Cause.of(file)));
    Round round = new Round(object -> causes.getOrDefault(object, Cause.DISCARDED));
    try {
      return in(round, work);
    } finally {
      ended(round);
    }
  }

  private void ended(Round round) {
    if (round.objects().get() > 0) {
      emit(origin -> new RunEvent.DeletedRound(origin, round.objects().get(), round.bytes().get()));
    }
  }

  private <T> T in(Round round, Supplier<T> work) {
    return within(
        scope()
            .map(outer -> new Scope(outer.runId(), outer.location(), outer.version(), round))
            .orElse(null),
        work);
  }

  /** The work, made part of this thread's run on whatever thread it is done. */
  public <T> Supplier<T> carry(Supplier<T> work) {
    Scope scope = current.get();
    return () -> within(scope, work);
  }

  /** Workers whose jobs are part of the run that hands them in. */
  public Workers carriedBy(Workers workers) {
    return new Workers() {
      @Override
      public void run(List<Runnable> jobs, int width) {
        workers.run(jobs.stream().map(Events.this::carryJob).toList(), width);
      }

      @Override
      public void execute(Runnable job) {
        workers.execute(carryJob(job));
      }
    };
  }

  public void sawVersion(long version) {
    scope().ifPresent(scope -> scope.version().accumulateAndGet(version, Math::max));
  }

  @Override
  public void stillWorking() {
    heartbeat.run();
  }

  @Override
  public void committed(RunEvent.Committed.Reason reason, long version) {
    committed(reason, OptionalLong.of(version));
  }

  @Override
  public Optional<String> runId() {
    return scope().map(Scope::runId);
  }

  /** A commit that rewrote no rows. */
  public void committed(RunEvent.Committed.Reason reason, OptionalLong version) {
    committed(
        version, origin -> new RunEvent.Committed(origin, origin.location(), reason, 0, 0, 0));
  }

  public void committed(OptionalLong version, Function<RunEvent.Origin, RunEvent> event) {
    version.ifPresent(this::sawVersion);
    emit(origin -> event.apply(new RunEvent.Origin(origin.runId(), origin.location(), version)));
  }

  public void deleted(Location object) {
    scope()
        .map(scope -> scope.round().count(object))
        .ifPresent(
            cause ->
                emit(
                    origin -> new RunEvent.Deleted(origin, object, cause.reason(), cause.bytes())));
  }

  /**
   * Before a run has come to any dataset or lake, a failure itself names the one that it is about.
   */
  public void failed(Failure failure) {
    scope()
        .ifPresent(
            scope -> listener.onEvent(new RunEvent.Failed(scope.origin(failure.table()), failure)));
  }

  /** Tells the listener, unless this thread is in no run. */
  public void emit(Function<RunEvent.Origin, RunEvent> event) {
    stillWorking();
    scope().ifPresent(scope -> listener.onEvent(event.apply(scope.origin(""))));
  }

  private Optional<Scope> scope() {
    return Optional.ofNullable(current.get());
  }

  private Runnable carryJob(Runnable job) {
    Scope scope = current.get();
    return () -> within(scope, returning(job));
  }

  private static Supplier<Runnable> returning(Runnable work) {
    return () -> {
      work.run();
      return work;
    };
  }

  private <T> T within(@Nullable Scope scope, Supplier<T> work) {
    Scope outer = current.get();
    current.set(scope);
    try {
      return work.get();
    } finally {
      if (outer == null) {
        current.remove();
      } else {
        current.set(outer);
      }
    }
  }
}
