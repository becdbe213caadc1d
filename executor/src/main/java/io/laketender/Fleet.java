package io.laketender;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.policy.Policy;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.executor.internal.fleet.FleetRun;
import io.laketender.executor.internal.run.Engine;
import java.util.function.Supplier;

/**
 * The targets of a {@link Policy}, each table with its own options. Every call opens the targets
 * anew, and one that fails does not stop the others. A call's options beat the policy's.
 *
 * <p>Each call throws {@link InvalidOptionException} before anything changes if the policy is bad.
 */
public final class Fleet {
  private final Engine engine;
  private final Supplier<Policy> policy;

  Fleet(Engine engine, Supplier<Policy> policy) {
    this.engine = engine;
    this.policy = policy;
  }

  /**
   * As {@link Maintenance#inspect(Options)}. It shows what is due at any hour, and on any budget of
   * a run.
   */
  public InspectionReport inspect(Options options) {
    return engine.call(
        () ->
            new FleetRun(engine, policy.get(), options.with(CommonOptions.DRY_RUN, true))
                .inspect());
  }

  /**
   * As {@link Maintenance#optimize(Options)}, so it <b>deletes history</b>. The tables that gain
   * most go first.
   *
   * @param options those of optimize, and {@link ScheduleOptions}
   */
  public OptimizationReport optimize(Options options) {
    return engine.call(() -> new FleetRun(engine, policy.get(), options).optimize());
  }

  /** A watcher, which does nothing until it is polled or run. It takes up a changed policy file. */
  public Watcher watcher(Options options) {
    return new Watcher(engine, policy, options);
  }
}
