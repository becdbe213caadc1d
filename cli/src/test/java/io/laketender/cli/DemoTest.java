package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @TempDir Path folder;

  @Test
  void itLeavesAnOptimizedTableThatLanceReadsAndNeverTouchesItAgain() {
    Run run = laketender("demo", folder, "--json").succeeds();

    LanceJudge lance = LanceJudge.of(folder.resolve("demo.lance"));
    assertThat(run.number("/before/tables/0/fragments")).isGreaterThan(100);
    assertThat(lance.fragmentRows()).containsExactly((int) run.number("/before/tables/0/rows"));
    assertThat(lance.versions()).hasSize(1);
    assertThat(lance.scan()).hasSize((int) run.number("/after/tables/0/rows"));

    Map<Path, Long> files = Disk.files(folder);
    laketender("demo", folder).failsWith(1, "exists already");
    assertThat(Disk.files(folder)).isEqualTo(files);
  }
}
