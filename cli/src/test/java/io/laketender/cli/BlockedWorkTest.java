package io.laketender.cli;

import static io.laketender.cli.Run.laketender;
import static io.laketender.cli.Run.laketenderWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.laketender.cli.internal.command.ExitCode;
import io.laketender.core.storage.ForwardingStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockedWorkTest {
  @TempDir Path folder;

  @Test
  void fragmentsThatTheUserLeavesOutAreNotDue() {
    Path table = folder.resolve("events.lance");
    LanceJudge.of(table).write(Batches.sample(0, 20), it -> it.maxRowsPerFile(10));

    assertThat(
            laketender("optimize", table, "--excluded-fragment-ids=0", "--quiet").succeeds().err())
        .isEmpty();
    laketender("inspect", table, "--check", "--excluded-fragment-ids=0").succeeds();
  }

  @Test
  void aFragmentThatAWriterKeepsChangingIsLeftAndNamedEvenUnderQuiet() {
    Path table = folder.resolve("events.lance");
    LanceJudge lance =
        LanceJudge.of(table).write(Batches.sample(0, 500), it -> it.maxRowsPerFile(100));
    AtomicInteger nextId = new AtomicInteger(200);
    ObjectStore contended =
        new ForwardingStore(new LocalStore(false)) {
          @Override
          public synchronized ObjectWriter create(Location location, long memory) {
            lance.delete("id = " + nextId.getAndIncrement());
            return super.create(location, memory);
          }
        };

    Run run =
        laketenderWith(builder -> builder.store("file", contended), "compact", table, "--quiet")
            .succeeds();

    assertThat(lance.fragmentRows()).hasSize(3).filteredOn(rows -> rows == 200).hasSize(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .hasLineCount(1)
        .startsWith("warning: events: compact left work that is due: another writer");
  }

  @Test
  void anIndexThatCannotBeBuiltStaysDue() {
    Path table = LanceFixtures.copy("index_fm", folder);

    JsonNode blocked = laketender("optimize", table, "--json").succeeds().json().path("blocked");

    assertThat(blocked.findValuesAsText("step")).contains("index");
    laketender("inspect", table, "--check").exitsWith(ExitCode.MAINTENANCE_DUE);
  }
}
