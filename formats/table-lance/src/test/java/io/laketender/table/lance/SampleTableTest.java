package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.SampleTable;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleTableTest {
  @Test
  void lanceReadsTheSampleAndOptimizeHasWorkToDo(@TempDir Path folder) {
    SampleTable.write(new LocalStore(false), Location.of(folder), Clock.systemUTC());
    LanceJudge lance = LanceJudge.of(folder);
    List<List<Object>> rows = lance.scanAndTake();

    OptimizationReport report = Runs.LOCAL.optimize(folder);

    assertThat(rows).hasSize(117_000);
    assertThat(report.cleanup().histories().get(0).expired()).hasSize(251);
    assertThat(lance.fragmentRows()).containsExactly(117_000);
    assertThat(lance.scanAndTake()).isEqualTo(rows);
    assertThatThrownBy(
            () -> SampleTable.write(new LocalStore(false), Location.of(folder), Clock.systemUTC()))
        .hasMessageContaining("is not empty");
  }
}
