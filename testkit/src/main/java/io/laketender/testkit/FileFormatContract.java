package io.laketender.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.CommitOutcome;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/**
 * What every {@link FileFormat} must do. Extend it in a JUnit 5 test, and implement {@code
 * newTable} with a {@link TestTable}.
 */
public abstract class FileFormatContract extends TableContract {
  @Override
  protected abstract TestTable newTable(Path folder) throws Exception;

  @Test
  final void aRewriteWritesWhatItReportsIntoItsFolderAndCommitsNothing() {
    RewriteTask task = plan(0, 3);
    AtomicLong progress = new AtomicLong();

    RewriteResult result = files().rewrite(task, context(faults, "", progress::addAndGet));

    assertThat(result.task()).isEqualTo(task);
    assertThat(rowsOf(result)).isEqualTo(3 * ROWS).isEqualTo(progress.get());
    assertThat(filesOf(result))
        .isNotEmpty()
        .allMatch(file -> file.isWithin(files().outputFolder(task)));
    assertThat(result.fragments())
        .allSatisfy(
            fragment ->
                assertThat(fragment.bytes())
                    .isEqualTo(
                        fragment.files().stream()
                            .mapToLong(file -> table.store().stat(file).orElseThrow().size())
                            .sum()));
    assertThat(snapshot().version()).isEqualTo(task.readVersion());
    files().check(result, context());
  }

  @Test
  final void aRewriteLeavesDeletedRowsOut() {
    table.deleteRow();
    List<Object> rows = rows();
    RewriteTask task = plan(0, 1);

    RewriteResult result = rewrite(task);

    assertThat(files().fingerprintOutput(result, context()))
        .isEqualTo(files().fingerprintSources(task, context()));
    assertThat(commit(result)).isInstanceOf(CommitOutcome.Committed.class);
    assertThat(rows()).containsExactlyInAnyOrderElementsOf(rows).hasSize(3 * ROWS - 1);
  }

  @Test
  final void aTaskCanBeRewrittenByAnotherProcessAndAfterLaterCommits() {
    RewriteTask task = plan(0, 2);
    String planned = files().fingerprintSources(task, context());
    table.append(ROWS);
    FileFormat elsewhere = open(table, table.store()).fileFormat();

    RewriteResult result = elsewhere.rewrite(task, context());

    assertThat(files().fingerprintOutput(result, context())).isEqualTo(planned);
  }

  @Test
  final void twoRewritesOfOneTaskShareNoFileAndCarryTheirMark() {
    RewriteTask task = plan(0, 2);
    String mark = "-0123456789abcdef";

    List<Location> first = filesOf(files().rewrite(task, context(faults, mark, rows -> {})));
    List<Location> second = filesOf(files().rewrite(task, context(faults, mark, rows -> {})));

    assertThat(first)
        .doesNotContainAnyElementsOf(second)
        .allMatch(file -> file.name().contains(mark + "."));
  }

  @Test
  final void filesAreWrittenThroughTheContextsStoreAlone() {
    CountingStore lent = new CountingStore(table.store());
    faults.onChanges().fail();

    RewriteResult result = files().rewrite(plan(0, 2), context(lent, "", rows -> {}));

    assertThat(lent.locations(Operation.CREATE)).containsAll(filesOf(result));
  }

  @Test
  final void aCancellationEndsARewrite() {
    RewriteContext cancelled =
        context(
            faults,
            "",
            rows -> {
              throw new CancellationException();
            });

    assertThatThrownBy(() -> files().rewrite(plan(0, 3), cancelled))
        .isInstanceOf(CancellationException.class);
  }

  @Test
  final void aStorageFailureIsNotSwallowed() {
    RewriteTask task = plan(0, 2);
    faults.on(Operation.FINISH).fail();

    assertThatThrownBy(() -> rewrite(task)).isInstanceOf(StorageException.class);
  }

  @Test
  final void theCheckFailsAFileThatIsCutShort() {
    RewriteResult result = rewrite(plan(0, 2));
    Location file = filesOf(result).get(0);
    byte[] content = table.store().readAll(file);
    replace(file, Arrays.copyOf(content, content.length / 2));

    assertThatThrownBy(() -> files().check(result, context()))
        .isInstanceOf(LaketenderException.class);
  }

  @Test
  final void theCheckFailsAFileOfTooFewRows() {
    RewriteResult result = rewrite(plan(0, 3));
    replace(filesOf(result).get(0), table.store().readAll(filesOf(rewrite(plan(0, 2))).get(0)));

    assertThatThrownBy(() -> files().check(result, context()))
        .isInstanceOf(LaketenderException.class);
  }

  @Test
  final void fingerprintsAreEqualForTheSameRowsAlone() {
    RewriteTask task = plan(0, 2);

    String written = files().fingerprintOutput(rewrite(task), context());

    assertThat(written).isEqualTo(files().fingerprintSources(task, context()));
    assertThat(written).isNotEqualTo(files().fingerprintSources(plan(1, 3), context()));
    assertThat(written).isNotEqualTo(files().fingerprintOutput(rewrite(plan(1, 3)), context()));
  }

  private FileFormat files() {
    return manifests.fileFormat();
  }

  private void replace(Location file, byte[] content) {
    try (ObjectWriter writer = table.store().create(file)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }
  }

  private static long rowsOf(RewriteResult result) {
    return result.fragments().stream().mapToLong(RewriteResult.NewFragment::rows).sum();
  }
}
