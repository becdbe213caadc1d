package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.PlanFiles;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.table.lance.proto.RewriteInput;
import io.laketender.table.lance.proto.RewriteOutput;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that the first release wrote for the fixture deletes_updates must go on working. */
class StoredPlanTest {
  @TempDir Path folder;

  @Test
  void itsTaskIsExecutedAndCommitted() throws IOException {
    Path table = LanceFixtures.copy("deletes_updates", folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> rows = lance.scan();
    RewriteTask task = movedTo(table, PlanFiles.readTasks("task", stored("task")).get(0));

    try (Laketender tender = Laketender.builder().build()) {
      Maintenance target = tender.open(table.toString());
      target.commit(List.of(target.execute(task, Options.none())), Options.none()).requireSuccess();
      assertThat(target.inspect().tables().get(0).details().toString()).contains("job", "first");
    }

    assertThat(lance.fragmentRows()).containsExactly(rows.size());
    assertThat(lance.scanAndTake()).isEqualTo(rows);
  }

  @Test
  void itsResultNamesTheSameFile() throws IOException {
    RewriteResult result = PlanFiles.readResult("result", stored("result"));

    assertThat(RewriteOutput.parseFrom(result.payload().bytes()).getFragmentsList())
        .singleElement()
        .returns(result.task().liveRows(), fragment -> fragment.getPhysicalRows())
        .returns(
            result.fragments().get(0).files().get(0).name(),
            fragment -> fragment.getFiles(0).getPath());
  }

  private static RewriteTask movedTo(Path table, RewriteTask task) throws IOException {
    RewriteInput.Builder input = RewriteInput.parseFrom(task.payload().bytes()).toBuilder();
    assertThat(input.getFolder()).endsWith("/deletes_updates.lance");
    Payload payload = new Payload(input.setFolder(table.toString()).build().toByteArray());
    return new RewriteTask(task.table(), task.readVersion(), task.sources(), payload);
  }

  private byte[] stored(String kind) throws IOException {
    try (InputStream file = getClass().getResourceAsStream("first-release." + kind)) {
      return file.readAllBytes();
    }
  }
}
