package io.laketender.index.lance.internal.fold;

import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.DamagedSegments;
import io.laketender.index.lance.internal.build.BuildOrder;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.build.Scratch;
import io.laketender.index.lance.internal.build.Templates;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** All that a fold reads of a damaged segment succeeds, or fails with the file's name. */
class DamagedModelsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"index_scalar", "index_fts", "index_ivf_pq"})
  void filesByALaterLance(String fixture) throws Exception {
    new DamagedSegments(LanceFixtures.copy(fixture, folder))
        .areReadOrNamedBy(DamagedModelsTest::read);
  }

  @Test
  void filesOfTheOtherKinds() throws Exception {
    Path table = folder.resolve("t.lance");
    List<Kind> kinds = List.of(Kind.LABEL_LIST, Kind.NGRAM, Kind.ZONE_MAP, Kind.BLOOM_FILTER);
    LanceJudge lance = LanceJudge.of(table).create("2.1", Rows.of(kinds, 0, 100));
    kinds.forEach(kind -> kind.createOn(lance));

    new DamagedSegments(table).areReadOrNamedBy(DamagedModelsTest::read);
  }

  private static void read(Environment environment, TableIndexes indexes, IndexSegment segment)
      throws IOException {
    IndexState index = new IndexState(environment.store(), indexes, segment.getName());
    try (Builders builders =
        new Builders(environment, Calls.RETRAIN, DamagedModelsTest.class.getClassLoader())) {
      BuildRequest request =
          new IndexPlanner(index, builders, Calls.RETRAIN).plan().get(0).request();
      BuildOrder unused = request.order(BuildOrder.Method.CREATE);
      builders.forRequest(request);
    }
    index.stored(segment).rows();
    try (Scratch scratch = Scratch.below(environment.temporaryFolder(), "outline")) {
      Templates.copyTraining(environment.store(), index.stored(segment), scratch.folder());
    }
  }
}
