package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.report.VerificationReport;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.Operation;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What makes a check fail without any file being damaged. */
class VerifyTest {
  private final FaultyStore store = new FaultyStore(new LocalStore(false));
  private Path table;

  @BeforeEach
  void aCompactedTable(@TempDir Path folder) {
    table = folder.resolve("events.lance");
    Tables.withFragments(table, 10, 10).compact();
  }

  @Test
  void filesThatACleanupTakesMeanwhileAreNotMissed() {
    store
        .on(Operation.STAT)
        .at(VerifyTest::isDataFile)
        .times(1)
        .first(() -> Runs.LOCAL.cleanup(table, "older_than=0"));

    VerificationReport report = verify("num_threads=1");

    assertThat(report.failures()).isEmpty();
    assertThat(report.histories().get(0).files()).isEqualTo(2);
  }

  @Test
  void aFileThatTheStoreRefusesFailsTheCheckButIsNotCalledDamaged() {
    store.on(Operation.READ).at(VerifyTest::isDataFile).fail();

    VerificationReport report = verify();

    assertThat(report.failures()).hasSize(3);
    assertThat(report.histories().get(0).damagedFiles()).isZero();
  }

  private VerificationReport verify(String... settings) {
    return Runs.LOCAL.on(store).call(table, opened -> opened.verify(Runs.options(settings)));
  }

  private static boolean isDataFile(Location file) {
    return file.parent().name().equals("data");
  }
}
