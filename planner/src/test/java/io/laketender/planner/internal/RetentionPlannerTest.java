package io.laketender.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.table.CleanupPolicy;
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
  void keepsTheVersionThatWasCurrentAtTheCutoff() {
    assertThat(expired(retention(6, null), KEEP_NONE)).containsExactly(1L);
    assertThat(expired(retention(4, null), KEEP_NONE)).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void aSuccessorFromASlowClockDoesNotAgeAVersion() {
    List<Version> history = List.of(version(1, daysAgo(1)), version(2, daysAgo(30)));

    assertThat(planner(retention(7, null)).expiry(history, KEEP_NONE).expired()).isEmpty();
  }

  @Test
  void aCountAloneKeepsWhatWasReplacedWithinTheHour() {
    List<Version> history =
        List.of(
            version(1, daysAgo(9)),
            version(2, NOW.minusSeconds(3601)),
            version(3, NOW.minusSeconds(3599)));

    assertThat(planner(retention(null, 1L)).expiry(history, KEEP_NONE).expiredNumbers())
        .containsExactly(1L);
    assertThat(planner(retention(0, 1L)).expiry(history, KEEP_NONE).expiredNumbers())
        .containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void aCallReplacesTheStoredRetentionKeyByKey() {
    Options none = Options.none();

    assertThat(retention(30, 5L).overriddenBy(none.with(CommonOptions.RETAIN_VERSIONS, 2L)))
        .isEqualTo(retention(30, 2L));
    assertThat(retention(30, 5L).overriddenBy(none.withText(CommonOptions.OLDER_THAN, "1d")))
        .isEqualTo(retention(1, 5L));
  }

  @Test
  void thinsOldVersionsToTheNewestOfEachInterval() {
    // Every six hours for ten days, up to now.
    List<Version> history =
        IntStream.rangeClosed(0, 40)
            .mapToObj(step -> version(step, daysAgo(10).plus(Duration.ofHours(6L * step))))
            .toList();
    List<Retention.Thinning> rules =
        List.of(
            new Retention.Thinning(Duration.ofDays(2), Duration.ofHours(12)),
            new Retention.Thinning(Duration.ofDays(4), Duration.ofDays(1)));
    Retention thinned =
        new Retention(
            Optional.of(Cutoff.age(Duration.ofDays(8))),
            OptionalLong.empty(),
            rules,
            Set.of(),
            Duration.ZERO);

    Set<Long> expired = planner(thinned).expiry(history, KEEP_NONE).expiredNumbers();

    assertThat(history.stream().map(Version::number).filter(number -> !expired.contains(number)))
        .containsExactly(
            7L, 11L, 15L, 19L, 23L, 25L, 27L, 29L, 31L, 32L, 33L, 34L, 35L, 36L, 37L, 38L, 39L,
            40L);
  }

  @Test
  void expiresOnlyWhatPassesBothLimits() {
    assertThat(expired(retention(null, 2L), KEEP_NONE)).containsExactlyInAnyOrder(1L, 2L, 3L);
    assertThat(expired(retention(6, 2L), KEEP_NONE)).containsExactly(1L);
    assertThat(expired(retention(2, 4L), KEEP_NONE)).containsExactly(1L);
  }

  @Test
  void noLimitGoesBelowTheMinimum() {
    Duration minimum = Duration.ofDays(4);
    Retention named =
        new Retention(
            Optional.empty(), OptionalLong.empty(), List.of(), Set.of(1L, 2L, 3L), minimum);
    Options lower =
        Options.none()
            .withText(CommonOptions.OLDER_THAN, "0")
            .withText(CommonOptions.MIN_RETENTION, "1h");

    for (Retention retention :
        List.of(
            named,
            retention(null, 1L).atLeast(minimum),
            retention(30, null).atLeast(minimum).overriddenBy(lower))) {
      Expiry expiry = planner(retention).expiry(versions, KEEP_NONE);
      assertThat(expiry.expiredNumbers()).containsExactlyInAnyOrder(1L, 2L);
      assertThat(expiry.withinMinimum()).contains(versions.get(2));
      assertThat(planner(retention).restsOnClock(expiry, List.of())).isTrue();
    }
  }

  @Test
  void expiresNothingWithoutALimit() {
    assertThat(expired(retention(null, null), KEEP_NONE)).isEmpty();
  }

  @Test
  void expiresNamedVersionsButNotTheLatest() {
    Retention named =
        new Retention(
            Optional.empty(), OptionalLong.empty(), List.of(), Set.of(2L, 5L, 99L), Duration.ZERO);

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

    assertThat(planner(retention(0, null)).expiry(ahead, KEEP_NONE).expiredNumbers())
        .containsExactly(1L);
  }

  @Test
  void sparesARecentFileOnlyIfNoVersionNamedIt() {
    RetentionPlanner planner = planner(retention(0, null));

    assertThat(planner.mayDelete(file(6, false), NOW)).isFalse();
    assertThat(planner.mayDelete(file(8, false), NOW)).isTrue();
    assertThat(planner.mayDelete(file(0, true), daysAgo(9))).isTrue();
  }

  @Test
  void sparesAnOldUnnamedFileThatIsNewerThanTheLatestCommit() {
    CleanupPolicy unverified =
        new CleanupPolicy(Retention.KEEP_ALL, CleanupPolicy.Orphans.ALL, OptionalLong.empty());

    assertThat(planner(retention(0, null)).mayDelete(file(8, false), daysAgo(9))).isFalse();
    assertThat(new RetentionPlanner(unverified, NOW).mayDelete(file(8, false), daysAgo(9)))
        .isTrue();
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

    Expiry expiry = planner(retention(days, (long) count)).expiry(history, KEEP_NONE);

    assertThat(expiry.expired())
        .doesNotContain(history.get(history.size() - 1))
        .allMatch(version -> version.heldBy().isEmpty());
    assertThat(expiry.held()).allMatch(version -> tagged.contains((int) version.number()));
    assertThat(history.size() - expiry.expired().size())
        .isGreaterThanOrEqualTo(Math.min(count, history.size()));
  }

  private Set<Long> expired(Retention retention, long keepFrom) {
    return planner(retention).expiry(versions, keepFrom).expiredNumbers();
  }

  private static Retention retention(Integer days, Long count) {
    return Retention.of(
        Optional.ofNullable(days).map(Duration::ofDays), Optional.ofNullable(count));
  }

  private static RetentionPlanner planner(Retention retention) {
    CleanupPolicy.Orphans orphans = CleanupPolicy.Orphans.abandoned(Cutoff.age(Duration.ofDays(7)));
    return new RetentionPlanner(new CleanupPolicy(retention, orphans, OptionalLong.empty()), NOW);
  }

  private static Version version(long number, Instant committed) {
    return new Version(number, committed, List.of());
  }

  private static UnreachedFile file(int ageInDays, boolean verified) {
    return new UnreachedFile(
        new ObjectInfo(Location.parse("mem://bucket/file"), 1, daysAgo(ageInDays)), verified);
  }

  private static Instant daysAgo(long days) {
    return NOW.minus(Duration.ofDays(days));
  }
}
