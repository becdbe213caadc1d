package io.laketender.testkit;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CleanupPolicy;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * What every {@link ManifestStore} must do, with its {@link Snapshot} and {@link History}. Extend
 * it in a JUnit 5 test, and implement {@code newTable} with a {@link TestTable}.
 */
public abstract class ManifestStoreContract extends TableContract {
  /** Long enough for any file to have waited its turn. */
  private static final Duration LATER = Duration.ofDays(30);

  @Override
  protected abstract TestTable newTable(Path folder) throws Exception;

  @Test
  final void acceptsItsTargetAndListsItsTable() {
    assertThat(table.format().accepts(table.target())).isTrue();
    assertThat(manifests.tables(Options.none())).contains(table.name());
    assertThat(manifests.tables(Options.none().with(CommonOptions.TABLE, table.name())))
        .containsExactly(table.name());
  }

  @Test
  final void anUnknownTableIsNotTakenForItsOwn() {
    try {
      assertThat(manifests.tables(Options.none().with(CommonOptions.TABLE, "another"))).isEmpty();
    } catch (InvalidOptionException refusal) {
      assertThat(refusal).hasMessageContaining("another");
    }
  }

  @Test
  final void aSnapshotDescribesTheNewestVersion() {
    long before = snapshot().version();
    table.deleteRow();

    Snapshot snapshot = snapshot();

    assertThat(snapshot.version()).isGreaterThan(before);
    assertThat(snapshot.fragments()).extracting(Fragment::id).doesNotHaveDuplicates();
    assertThat(snapshot.fragments()).extracting(Fragment::rows).containsOnly((long) ROWS);
    assertThat(snapshot.fragments()).extracting(Fragment::deletedRows).containsExactly(1L, 0L, 0L);
    assertThat(snapshot.fragments())
        .allMatch(fragment -> fragment.bytes() > 0 && fragment.files() > 0);
  }

  @Test
  final void planningAndForecastingChangeNothing() {
    faults.onChanges().fail();
    long version = snapshot().version();

    RewriteTask task = plan(0, 3);
    History history = history(LATER);
    history.unreached(pastVersions(history), List.of(task));

    assertThat(history.storedBytes()).isPositive();
    assertThat(faults.injected()).isZero();
    assertThat(snapshot().version()).isEqualTo(version);
  }

  @Test
  final void aCommitReplacesItsSourcesAndKeepsTheRows() {
    List<Object> rows = rows();

    CommitOutcome outcome = commit(rewrite(plan(0, 2)));

    assertCommitted(outcome, snapshot().version(), false);
    assertThat(snapshot().fragments())
        .extracting(Fragment::rows)
        .containsExactlyInAnyOrder(2L * ROWS, (long) ROWS);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  final void aFragmentKeepsItsIdWhenOthersAreReplaced() {
    Fragment untouched = snapshot().fragments().get(2);

    commit(rewrite(plan(0, 2)));

    assertThat(snapshot().fragments())
        .filteredOn(fragment -> fragment.rows() == ROWS)
        .extracting(Fragment::id)
        .containsExactly(untouched.id());
  }

  @Test
  final void aResultThatIsCommittedAgainIsRecognised() {
    RewriteResult result = rewrite(plan(0, 2));
    commit(result);
    long version = snapshot().version();

    assertCommitted(commit(result), version, true);

    assertThat(snapshot().version()).isEqualTo(version);
  }

  @Test
  final void ofTwoResultsOfOneTaskTheSecondConflicts() {
    List<Object> rows = rows();
    RewriteTask task = plan(0, 2);
    RewriteResult second = rewrite(task);
    commit(rewrite(task));

    assertThat(commit(second)).isInstanceOf(CommitOutcome.Conflicted.class);

    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  final void anAppendSinceThePlanIsKeptAndIsNoConflict() {
    RewriteResult result = rewrite(plan(0, 3));
    table.append(ROWS);
    List<Object> rows = rows();

    assertThat(commit(result)).isInstanceOf(CommitOutcome.Committed.class);

    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  /** A format that commits without put-if-absent meets no rival here, and needs its own test. */
  @Test
  final void aCommitThatLosesTheRaceToAnAppendIsMadeAfterIt() {
    RewriteResult result = rewrite(plan(0, 3));
    List<Object> expected = new ArrayList<>(rows());
    faults
        .on(Operation.PUT_IF_ABSENT)
        .times(1)
        .first(
            () -> {
              table.append(ROWS);
              expected.clear();
              expected.addAll(rows());
            });

    assertCommitted(commit(result), snapshot().version(), false);

    assertThat(snapshot().fragments()).extracting(Fragment::rows).contains(3L * ROWS);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  final void aCancellationAtAnyCheckpointIsPassedOnAndCommitsNothing() {
    List<RewriteResult> results = List.of(rewrite(plan(0, 2)));
    long version = snapshot().version();

    for (int passes = 0; isCancelledAfter(passes, results); passes++) {
      assertThat(snapshot().version()).as("the version after a cancellation").isEqualTo(version);
    }

    assertThat(snapshot().fragments()).hasSize(2);
  }

  @Test
  final void aDeleteSinceThePlanStaysAndHoldsUpNoOtherResult() {
    List<RewriteResult> results = List.of(rewrite(plan(0, 1)), rewrite(plan(1, 3)));
    table.deleteRow();
    List<Object> rows = rows();

    List<CommitOutcome> outcomes = manifests.commit(results, Options.none(), () -> {});

    assertThat(outcomes).hasSize(2).last().isInstanceOf(CommitOutcome.Committed.class);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  final void aCommitWhoseReplyIsLostIsNeverCalledAConflict() {
    List<Object> rows = rows();
    RewriteResult result = rewrite(plan(0, 2));
    faults.on(Operation.PUT_IF_ABSENT).loseReply();

    try {
      assertThat(commit(result)).isNotInstanceOf(CommitOutcome.Conflicted.class);
    } catch (LaketenderException refusal) {
      assertThat(snapshot().fragments()).as("fragments after a commit that threw").hasSize(3);
    }

    faults.heal();
    assertThat(commit(result)).isInstanceOf(CommitOutcome.Committed.class);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  final void aTaskOfAnotherTableIsRefused() throws Exception {
    RewriteResult result = rewrite(plan(0, 2));
    TestTable other = filledTable("second");
    ManifestStore others = open(other, other.store());
    long version = others.snapshot(other.name(), Options.none()).version();

    manifests.checkOwns(result.task(), Options.none());
    assertThatThrownBy(() -> others.checkOwns(result.task(), Options.none()))
        .isInstanceOf(LaketenderException.class);
    assertThatThrownBy(() -> others.commit(List.of(result), Options.none(), () -> {}))
        .isInstanceOf(LaketenderException.class);

    assertThat(others.snapshot(other.name(), Options.none()).version()).isEqualTo(version);
  }

  @Test
  final void aHistoryListsItsVersionsOldestFirst() {
    List<Version> versions = history(Duration.ZERO).versions();

    assertThat(versions)
        .extracting(Version::number)
        .isSorted()
        .endsWith(snapshot().version())
        .hasSizeGreaterThanOrEqualTo(3);
    assertThat(versions.get(versions.size() - 1).committed())
        .isBetween(Instant.now().minus(LATER), Instant.now().plus(LATER));
  }

  @Test
  final void aHistoryTakesItsPolicyFromTheCallAndIsCarefulWithoutOne() {
    Cutoff year = Cutoff.age(Duration.ofDays(365));
    Options call =
        Options.none()
            .with(CommonOptions.OLDER_THAN, year)
            .with(CommonOptions.RETAIN_VERSIONS, 5L)
            .with(CommonOptions.DELETE_UNVERIFIED, true);

    CleanupPolicy asked = manifests.history(call, Instant.now()).policy();
    CleanupPolicy byDefault = history(Duration.ZERO).policy();

    assertThat(asked.retention().olderThan()).contains(year);
    assertThat(asked.retention().retainVersions()).hasValue(5);
    assertThat(asked.orphans()).isEqualTo(CleanupPolicy.Orphans.ALL);
    assertThat(byDefault.retention().olderThan().filter(Cutoff::sparesNothing)).isEmpty();
    assertThat(byDefault.orphans().evenAfterLatestCommit()).isFalse();
    assertThat(byDefault.orphans().olderThan().sparesNothing()).isFalse();
  }

  @Test
  final void uncommittedFilesAreUnverifiedAndAreSparedOnceCommitted() {
    RewriteResult result = rewrite(plan(0, 2));
    History history = history(Duration.ZERO);

    List<UnreachedFile> unreached = history.unreached(Set.of(), List.of());
    assertThat(locations(unreached)).containsExactlyInAnyOrderElementsOf(filesOf(result));
    assertThat(unreached).noneMatch(UnreachedFile::verified);

    history.expire(Set.of());
    commit(result);
    assertThat(history.stillUnreached(unreached)).isEmpty();
  }

  @Test
  final void aFileThatTheFormatDidNotWriteIsNeverListed() {
    Location foreign = manifests.fileFormat().outputFolder(plan(0, 2)).resolve("holiday.mp4");
    assertThat(table.store().putIfAbsent(foreign, new byte[1])).isTrue();
    History history = history(LATER);

    assertThat(locations(history.unreached(pastVersions(history), List.of())))
        .doesNotContain(foreign);
  }

  @Test
  final void aCleanupFreesTheReplacedFilesAndKeepsTheLatestVersion() {
    List<Object> rows = rows();
    RewriteResult result = rewrite(plan(0, 3));
    commit(result);
    History history = history(LATER);
    Set<Long> past = pastVersions(history);

    List<UnreachedFile> unreached = history.unreached(past, List.of());
    assertThat(history.expire(numbers(history))).isEqualTo(new History.Expired(past, Map.of()));
    List<Location> doomed = locations(history.stillUnreached(unreached));
    doomed.forEach(file -> assertThat(table.store().delete(List.of(file))).isEmpty());
    history.deleted(doomed);

    assertThat(unreached).allMatch(UnreachedFile::verified).hasSameSizeAs(doomed);
    assertThat(doomed).hasSizeGreaterThanOrEqualTo(3).doesNotContainAnyElementsOf(filesOf(result));
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(history(LATER).versions()).hasSize(1);
    assertThat(history(LATER).unreached(Set.of(), List.of())).isEmpty();
  }

  @Test
  final void theFilesOfAnOlderVersionStayForAsLongAsItDoes() {
    commit(rewrite(plan(0, 3)));
    History history = history(Duration.ZERO);
    assumeFalse(manifests.deletesReplacedFilesAtOnce(Options.none()));

    assertThat(history.unreached(Set.of(), List.of())).isEmpty();

    // As when the versions that were to expire have been tagged meanwhile.
    List<UnreachedFile> unreached = history.unreached(pastVersions(history), List.of());
    history.expire(Set.of());
    assertThat(history.stillUnreached(unreached)).isEmpty();
  }

  @Test
  final void aForecastListsTheFilesThatTheCommitThenFrees() {
    RewriteTask task = plan(0, 2);
    History before = history(Duration.ZERO);
    Set<Long> replaced = numbers(before);

    List<Location> forecast = locations(before.unreached(replaced, List.of(task)));
    commit(rewrite(task));

    assertThat(forecast)
        .containsExactlyInAnyOrderElementsOf(
            locations(history(Duration.ZERO).unreached(replaced, List.of())));
  }

  @Test
  final void onlyTheChosenVersionsExpire() {
    History history = history(LATER);
    Set<Long> oldest = Set.of(history.versions().get(0).number());
    history.unreached(oldest, List.of());

    assertThat(history.expire(oldest).versions()).isEqualTo(oldest);

    assertThat(goneSince(history)).isEqualTo(oldest);
  }

  @Test
  final void aVersionThatTheStoreDidNotDeleteIsNotCalledExpired() {
    History history = history(LATER);
    history.unreached(pastVersions(history), List.of());
    faults.on(Operation.DELETE).fail();

    History.Expired expired = history.expire(pastVersions(history));

    assertThat(expired.versions()).isEqualTo(goneSince(history));
    assertThat(expired.undeleted().isEmpty())
        .as("whether every delete is said to have succeeded")
        .isEqualTo(faults.injected() == 0);
  }

  @Test
  final void aMissingFileStopsACleanup() {
    RewriteResult result = rewrite(plan(0, 2));
    commit(result);
    assertThat(table.store().delete(filesOf(result).subList(0, 1))).isEmpty();

    assertThatThrownBy(() -> history(LATER).unreached(Set.of(), List.of()))
        .isInstanceOf(LaketenderException.class)
        .hasMessageContaining(filesOf(result).get(0).name());
  }

  /** Commits with a checkpoint that lets this many calls pass, and throws from then on. */
  private boolean isCancelledAfter(int passes, List<RewriteResult> results) {
    AtomicInteger calls = new AtomicInteger();
    Runnable checkpoint =
        () -> {
          if (calls.incrementAndGet() > passes) {
            throw new CancellationException();
          }
        };
    try {
      manifests.commit(results, Options.none(), checkpoint);
    } catch (CancellationException passedOn) {
      assertThat(calls).as("checkpoints of a cancelled commit").hasValueGreaterThan(passes);
      return true;
    }
    assertThat(calls).as("checkpoints of a commit that went on").hasValueLessThanOrEqualTo(passes);
    return false;
  }

  private History history(Duration fromNow) {
    return manifests.history(Options.none(), Instant.now().plus(fromNow));
  }

  private Set<Long> goneSince(History earlier) {
    Set<Long> left = numbers(history(LATER));
    return numbers(earlier).stream().filter(number -> !left.contains(number)).collect(toSet());
  }

  private static Set<Long> numbers(History history) {
    return history.versions().stream().map(Version::number).collect(toSet());
  }

  private static Set<Long> pastVersions(History history) {
    List<Version> versions = history.versions();
    return versions.stream().limit(versions.size() - 1L).map(Version::number).collect(toSet());
  }

  private static List<Location> locations(List<UnreachedFile> files) {
    return files.stream().map(unreached -> unreached.file().location()).toList();
  }

  private static void assertCommitted(CommitOutcome outcome, long version, boolean earlier) {
    assertThat(outcome)
        .isInstanceOfSatisfying(
            CommitOutcome.Committed.class,
            committed -> {
              assertThat(committed.version()).as("the version").isEqualTo(version);
              assertThat(committed.earlier())
                  .as("whether an earlier call made it")
                  .isEqualTo(earlier);
            });
  }
}
