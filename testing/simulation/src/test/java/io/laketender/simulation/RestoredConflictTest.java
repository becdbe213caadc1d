package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two processes commit one result, and between them a restore undoes what it conflicted with. */
class RestoredConflictTest {
  private static final int ALL_CALLS = Integer.MAX_VALUE;

  @Test
  void whereverTheLoserIsHeldTheWinnersFilesStay() {
    int calls = 0;
    while (!endsBeforeTheRestore(calls)) {
      calls++;
    }
    assertThat(calls).isPositive();
  }

  private static boolean endsBeforeTheRestore(int calls) {
    try (Simulation simulation = new Simulation(Format.LANCE, new Dice(1), new Tally())) {
      LanceWriter writer = ((LanceWorld) simulation.world()).writer();
      long planned = simulation.world().versions().last();
      List<RewriteResult> results = execute(simulation);
      writer.delete(List.of(2L));
      Run loser = startCommit(simulation, results);
      boolean ended = simulation.advance(loser, calls, false);
      writer.restore(planned);

      Run winner = startCommit(simulation, results);
      simulation.advance(winner, ALL_CALLS, false);
      simulation.advance(loser, ALL_CALLS, false);

      assertThat(winner.failures()).isEmpty();
      assertThat(simulation.world().versions().last()).isEqualTo(planned + 3);
      return ended;
    }
  }

  private static List<RewriteResult> execute(Simulation simulation) {
    List<RewriteResult> results = new ArrayList<>();
    Run run =
        simulation.start(
            Policy.KEEP_ALL,
            List.of(),
            opened -> {
              results.add(
                  opened.execute(opened.plan(Options.none()).tasks().get(0), Options.none()));
              return List.of();
            });
    simulation.advance(run, ALL_CALLS, false);
    return results;
  }

  private static Run startCommit(Simulation simulation, List<RewriteResult> results) {
    return simulation.start(
        Policy.KEEP_ALL, List.of(), opened -> opened.commit(results, Options.none()).failures());
  }
}
