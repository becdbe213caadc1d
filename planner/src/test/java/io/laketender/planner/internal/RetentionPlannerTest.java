package io.laketender.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Cutoff;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.Retention;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class RetentionPlannerTest {
  private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
  private static final long KEEP_NONE = Long.MAX_VALUE;

  /** Versions 1 to 5, committed 9, 7, 5, 3 and 1 days ago. */
  private final List<Version> versions =
      IntStream.rangeClosed(1, 5)
          .mapToObj(number -> new Version(number, daysAgo(11 - 2 * number), List.of()))
          .toList();

  @Test
  void expiresOnlyWhatIsOlderThanTheAge() {
    assertThat(expired(retention(5, null), KEEP_NONE)).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void expiresOnlyWhatPassesBothLimits() {
    assertThat(expired(retention(null, 2L), KEEP_NONE)).containsExactlyInAnyOrder(1L, 2L, 3L);
    assertThat(expired(retention(8, 2L), KEEP_NONE)).containsExactly(1L);
    assertThat(expired(retention(2, 4L), KEEP_NONE)).containsExactly(1L);
  }

  @Test
  void expiresNothingWithoutALimit() {
    assertThat(expired(retention(null, null), KEEP_NONE)).isEmpty();
  }

  @Test
  void expiresNamedVersionsButNotTheLatest() {
    Retention named =
        new Retention(Optional.empty(), OptionalLong.empty(), Set.of(2L, 5L, 99L), Cutoff.at(NOW));

    assertThat(expired(named, KEEP_NONE)).containsExactly(2L);
  }

  @Test
  void keepsTheVersionThatARunBeganOnAndAllNewerOnes() {
    assertThat(expired(retention(null, 1L), 3)).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void takesAgeZeroToIncludeVersionsFromAClockThatRunsAhead() {
    List<Version> ahead =
        List.of(new Version(1, daysAgo(-1), List.of()), new Version(2, daysAgo(-1), List.of()));

    assertThat(
            new RetentionPlanner(retention(0, null), NOW).expiry(ahead, KEEP_NONE).expiredNumbers())
        .containsExactly(1L);
  }

  @Test
  void sparesARecentFileOnlyIfNoVersionNamedIt() {
    RetentionPlanner planner = new RetentionPlanner(retention(0, null), NOW);

    assertThat(planner.mayDelete(file(6, false))).isFalse();
    assertThat(planner.mayDelete(file(8, false))).isTrue();
    assertThat(planner.mayDelete(file(0, true))).isTrue();
  }

  @Property(seed = "20260101", tries = 300)
  void neverExpiresTheLatestOrATaggedVersion(
      @ForAll @Size(min = 1, max = 30) List<@IntRange(max = 40) Integer> ages,
      @ForAll Set<@IntRange(max = 30) Integer> tagged,
      @ForAll @IntRange(max = 40) int days,
      @ForAll @IntRange(max = 5) int count) {
    List<Version> history =
        IntStream.range(0, ages.size())
            .mapToObj(
                number ->
                    new Version(
                        number,
                        daysAgo(ages.get(number)),
                        tagged.contains(number) ? List.of("tag") : List.of()))
            .toList();

    Expiry expiry =
        new RetentionPlanner(retention(days, (long) count), NOW).expiry(history, KEEP_NONE);

    assertThat(expiry.expired())
        .doesNotContain(history.get(history.size() - 1))
        .allMatch(version -> version.heldBy().isEmpty());
    assertThat(expiry.held()).allMatch(version -> tagged.contains((int) version.number()));
    assertThat(history.size() - expiry.expired().size())
        .isGreaterThanOrEqualTo(Math.min(count, history.size()));
  }

  private Set<Long> expired(Retention retention, long keepFrom) {
    return new RetentionPlanner(retention, NOW).expiry(versions, keepFrom).expiredNumbers();
  }

  private static Retention retention(Integer days, Long count) {
    return new Retention(
        Optional.ofNullable(days).map(age -> Cutoff.age(Duration.ofDays(age))),
        count == null ? OptionalLong.empty() : OptionalLong.of(count),
        Set.of(),
        Cutoff.age(Duration.ofDays(7)));
  }

  private static UnreachedFile file(int ageInDays, boolean verified) {
    return new UnreachedFile(
        new ObjectInfo(Location.parse("mem://bucket/file"), 1, daysAgo(ageInDays)), verified);
  }

  private static Instant daysAgo(long days) {
    return NOW.minus(Duration.ofDays(days));
  }
}
