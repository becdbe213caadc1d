package io.laketender.executor.internal.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The order of a run's turns. The tables that gain most go first, and a history is cleaned up after
 * its last table. A turn that earlier runs had to put off goes before all that have waited less, so
 * a busy table cannot starve the rest.
 */
final class Agenda {
  private Map<String, Integer> waits = Map.of();

  /** Takes the turns, and tells {@code finished} of each visit that has none left. */
  void run(List<Visit> visits, Consumer<Visit> finished) {
    List<Visit.Turn> turns = ordered(visits);
    Map<Visit, Visit.Turn> last = lastOfEachVisit(turns);
    visits.stream()
        .filter(visit -> !last.containsKey(visit))
        .forEach(visit -> at(visit, () -> finished.accept(visit)));
    Map<String, Integer> stillWaiting = new HashMap<>();
    for (Visit.Turn turn : turns) {
      Member member = turn.visit().member();
      at(
          turn.visit(),
          () -> {
            member
                .failures()
                .succeeds(
                    member.history().name(),
                    () -> {
                      if (!turn.work().getAsBoolean()) {
                        stillWaiting.put(turn.id(), waitOf(turn) + 1);
                      }
                    });
            if (turn.equals(last.get(turn.visit()))) {
              finished.accept(turn.visit());
            }
          });
    }
    waits = stillWaiting;
  }

  private List<Visit.Turn> ordered(List<Visit> visits) {
    List<Visit.Turn> byGain =
        visits.stream()
            .flatMap(visit -> visit.tableTurns().stream())
            .sorted(Comparator.comparingLong(Visit.Turn::gain).reversed())
            .toList();
    Map<Visit, Visit.Turn> last = lastOfEachVisit(byGain);
    List<Visit.Turn> turns = new ArrayList<>();
    for (Visit.Turn turn : byGain) {
      turns.add(turn);
      if (turn.equals(last.get(turn.visit()))) {
        turn.visit().closingTurn().ifPresent(turns::add);
      }
    }
    visits.stream()
        .filter(visit -> !last.containsKey(visit))
        .forEach(visit -> visit.closingTurn().ifPresent(turns::add));
    turns.sort(Comparator.comparingInt(this::waitOf).reversed());
    return turns;
  }

  private int waitOf(Visit.Turn turn) {
    return waits.getOrDefault(turn.id(), 0);
  }

  private static Map<Visit, Visit.Turn> lastOfEachVisit(List<Visit.Turn> turns) {
    return turns.stream()
        .collect(Collectors.toMap(Visit.Turn::visit, turn -> turn, (earlier, later) -> later));
  }

  private static void at(Visit visit, Runnable work) {
    visit.member().events().runAt(visit.member().history().name(), work);
  }
}
