package io.laketender.executor.internal.fleet;

import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.executor.internal.compaction.Compacted;
import io.laketender.executor.internal.run.OptimizationRun;
import io.laketender.executor.internal.run.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The work of one run on one history: a turn for each table that needs one, and a closing turn. */
final class Visit {
  private final Member member;
  private final RunBudget budget;
  private final OptimizationRun run;
  private final List<Turn> turns = new ArrayList<>();
  private final Map<String, CompactionReport.Table> putOff = new LinkedHashMap<>();
  private final List<Compacted> done = new ArrayList<>();
  private Optional<Turn> closing = Optional.empty();
  private boolean cleanupRuledOut;
  private boolean worked;
  private boolean closed;

  /**
   * A step that the agenda may take in any order.
   *
   * @param id names the same turn in a later run
   * @param work answers false if it must wait for a later run
   */
  record Turn(Visit visit, String id, long gain, BooleanSupplier work) {}

  Visit(Member member, RunBudget budget) {
    this.member = member;
    this.budget = budget;
    this.run =
        new OptimizationRun(
            member.target().resources().within(budget.of(member.selection())), member.options());
  }

  Member member() {
    return member;
  }

  /** Asks for a table to be flushed and indexed and, with {@code compacts}, compacted. */
  void add(String table, DueWork due, boolean compacts) {
    String id = Member.idOf(member.history(), table);
    turns.add(new Turn(this, id, due.gain(), () -> serve(table, due, compacts)));
  }

  /** Asks for a last turn, which flushes and indexes these other tables, and cleans up. */
  void closeWith(List<String> others) {
    closing = Optional.of(new Turn(this, member.history().name(), 0, () -> close(others)));
  }

  List<Turn> tableTurns() {
    return turns;
  }

  Optional<Turn> closingTurn() {
    return closing;
  }

  boolean hasClosed() {
    return closed;
  }

  boolean wasPutOff(String table) {
    return putOff.containsKey(table);
  }

  /** Empty if no turn was taken. */
  Optional<OptimizationReport> report() {
    return worked ? Optional.of(run.report()) : Optional.empty();
  }

  /** The tables whose turn did not come, with the work that is left on each. */
  List<CompactionReport.Table> leftOver() {
    return putOff.values().stream().filter(table -> !table.warnings().isEmpty()).toList();
  }

  private boolean serve(String table, DueWork due, boolean compacts) {
    Optional<String> obstacle = budget.obstacleTo(member.selection().optionsOf(table));
    if (obstacle.isEmpty()) {
      Target.Selection one = member.selection().only(List.of(table));
      Optional<Compacted> compacted = rewrite(one, compacts ? one : one.only(List.of()));

      if (compacted.filter(Visit::foundNoBudget).isEmpty()) {
        return true;
      }
    }
    boolean hasWork = due.rewrites().tasks() > 0 || due.indexing();
    List<String> warnings =
        obstacle.filter(any -> hasWork).map("left for a later run: "::concat).stream().toList();
    putOff.put(
        table,
        new CompactionReport.Table(
            table, due.version(), List.of(), List.of(), due.rewrites(), warnings));
    return false;
  }

  private boolean close(List<String> others) {
    if (budget.obstacleTo(member.options()).isPresent()) {
      return false;
    }
    Target.Selection rest =
        member
            .selection()
            .only(
                others.stream()
                    .filter(
                        table -> budget.obstacleTo(member.selection().optionsOf(table)).isEmpty())
                    .toList());
    if (!rest.tables().isEmpty()) {
      rewrite(rest, rest.only(List.of()));
    }
    if (member.cleans() && !cleanupRuledOut) {
      worked = true;
      run.cleanAfter(member.history(), Compacted.all(done));
    }
    closed = !cleanupRuledOut;
    return true;
  }

  private Optional<Compacted> rewrite(Target.Selection toFlush, Target.Selection toCompact) {
    worked = true;
    Optional<Compacted> compacted = run.rewrite(toFlush, toCompact);
    compacted.ifPresent(done::add);
    cleanupRuledOut |= compacted.isEmpty();
    return compacted;
  }

  private static boolean foundNoBudget(Compacted compacted) {
    return compacted.tables().stream().allMatch(table -> table.rewrites().isEmpty())
        && compacted.tables().stream().anyMatch(table -> table.remaining().tasks() > 0);
  }
}
