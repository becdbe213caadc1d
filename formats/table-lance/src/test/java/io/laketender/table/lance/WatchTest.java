package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.Watcher;
import io.laketender.core.option.Options;
import io.laketender.core.report.WatchReport;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchTest {
  private static final int APPENDS = 80;
  private static final int ROWS = 10;
  private static final int APPENDS_PER_POLL_AT_MOST = 5;

  @TempDir Path folder;

  @Test
  void holdsTheFragmentCountDownBesideARealWriterAndLosesNoRow() throws Exception {
    LanceJudge lance = Tables.withFragments(folder.resolve("events.lance"), ROWS);
    List<WatchReport> polls = new CopyOnWriteArrayList<>();
    Semaphore polled = new Semaphore(0);
    try (Laketender tender = Laketender.builder().fsync(false).build()) {
      Watcher watcher =
          tender.watcher(
              List.of(folder.toString()), Options.none().withText(Watcher.INTERVAL, "5ms"));
      Thread watching =
          new Thread(
              () ->
                  watcher.run(
                      report -> {
                        polls.add(report);
                        polled.release();
                      }));
      watching.start();
      try {
        for (int append = 1; append <= APPENDS; append++) {
          lance.append(Batches.sample(append * ROWS, ROWS));
          // The two race freely, but a busy machine must not starve the watcher.
          if (append % APPENDS_PER_POLL_AT_MOST == 0) {
            assertThat(polled.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
            polled.drainPermits();
          }
        }
      } finally {
        watching.interrupt();
        watching.join();
      }
    }

    assertThat(polls).flatMap(WatchReport::failures).isEmpty();
    assertThat(polls)
        .flatMap(WatchReport::tables)
        .isNotEmpty()
        .allMatch(table -> table.fragments() < APPENDS / 2);
    assertThat(lance.fragmentRows()).hasSizeLessThan(APPENDS / 2);
    assertThat(Tables.byId(lance.scanAndTake()))
        .map(row -> (Long) row.get(0))
        .isEqualTo(LongStream.range(0, (APPENDS + 1) * ROWS).boxed().toList());
  }
}
