package io.laketender.simulation;

import java.util.List;

/**
 * What goes wrong with one call of a run.
 *
 * @param after how many calls of the scope pass first
 * @param outage how many of the following calls, of any kind, get no service
 */
record Fault(Effect effect, Scope scope, int after, int outage) {
  static final int FOR_GOOD = Integer.MAX_VALUE;

  enum Effect {
    FAIL,
    THROTTLE,
    LOSE_REPLY,
    CRASH,
    CANCEL,
    /** Every write from this call on is refused. */
    FILL_DISK
  }

  enum Scope {
    STORAGE_CALL(60),
    STORAGE_CHANGE(20),
    STORAGE_WRITE(20),
    MANIFEST_PUT(1),
    CATALOG_CALL(250),
    CATALOG_COMMIT(3);

    private final int usualCalls;

    Scope(int usualCalls) {
      this.usualCalls = usualCalls;
    }

    boolean isCatalog() {
      return this == CATALOG_CALL || this == CATALOG_COMMIT;
    }
  }

  static Fault random(Dice dice, List<Scope> scopes) {
    Scope scope = dice.pick(scopes);
    return new Fault(
        dice.pick(List.of(Effect.values())),
        scope,
        dice.below(1 + dice.below(scope.usualCalls + 1)),
        dice.pick(List.of(0, 0, 0, 2, 20, FOR_GOOD)));
  }

  /** Whether retries must get a run past it. */
  boolean isBrief() {
    return !scope.isCatalog()
        && (effect == Effect.THROTTLE || effect == Effect.LOSE_REPLY)
        && outage <= 2;
  }
}
