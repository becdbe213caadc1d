package io.laketender.benchmarks.race;

import io.laketender.benchmarks.race.Contender.Role;
import io.laketender.benchmarks.race.Suite.Contents;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The figures of one race.
 *
 * @param readRatios per read, the time on Laketender's output over that on the reference peer's
 */
public record Outcome(
    Workload workload, Contents input, List<Score> scores, Map<String, Double> readRatios) {

  /**
   * One contender's figures.
   *
   * @param peakBytes the peak resident memory of its process after one run
   */
  public record Score(
      Contender contender,
      List<Double> milliseconds,
      OptionalLong peakBytes,
      Optional<Contents> output) {
    public double median() {
      return Outcome.median(milliseconds);
    }
  }

  public Optional<Score> scoreOf(Role role) {
    return scores.stream().filter(score -> score.contender().role() == role).findFirst();
  }

  public Optional<Score> fastestPeer() {
    return scores.stream()
        .filter(score -> score.contender().role().isPeer())
        .min(Comparator.comparingDouble(Score::median));
  }

  /** How many times as fast as the fastest peer Laketender was, if both ran. */
  public Optional<Double> ratio() {
    return scoreOf(Role.MEASURED)
        .flatMap(ours -> fastestPeer().map(peer -> peer.median() / ours.median()));
  }

  public static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
