package io.laketender.benchmarks.race;

import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Suite.Contents;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The figures of one race.
 *
 * @param readRatios per read, the cost on Laketender's output over that on the reference peer's
 */
public record Outcome(
    String format, Workload workload, List<Score> scores, Map<String, Double> readRatios) {

  /**
   * One contender's figures.
   *
   * @param peakBytes the peak resident memory of its process after one run
   * @param traffic what the server saw of that run
   */
  public record Score(
      Contender contender,
      List<Double> milliseconds,
      OptionalLong peakBytes,
      Map<String, Double> traffic,
      Contents output) {
    public double median() {
      return Outcome.median(milliseconds);
    }
  }

  public Score scoreOf(Role role) {
    return scores.stream().filter(it -> it.contender().role() == role).findFirst().orElseThrow();
  }

  public Score fastestPeer() {
    return scores.stream()
        .filter(score -> score.contender().role() != Role.MEASURED)
        .min(Comparator.comparingDouble(Score::median))
        .orElseThrow();
  }

  /** How many times as fast as the fastest peer Laketender was. */
  public double ratio() {
    return fastestPeer().median() / scoreOf(Role.MEASURED).median();
  }

  public static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
