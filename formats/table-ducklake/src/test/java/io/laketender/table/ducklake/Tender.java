package io.laketender.table.ducklake;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.report.CompactionPlan;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.testkit.ManualClock;
import io.laketender.testsupport.ducklake.TestLake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A Laketender that is open on one test lake. */
final class Tender implements AutoCloseable {
  /** Just after the fixtures were written, so that none of their snapshots or files is old. */
  static final Instant FIXTURE_TIME = Instant.parse("2026-12-25T03:00:00Z");

  private final Laketender laketender;
  private final Maintenance maintenance;

  Tender(String target, Laketender.Builder builder) {
    laketender = builder.build();
    maintenance = laketender.open(target);
  }

  static Tender on(TestLake lake) {
    return new Tender(lake.target(), builder());
  }

  static Tender on(TestLake lake, ObjectStore localDisk) {
    return new Tender(lake.target(), builder().store(Location.LOCAL_SCHEME, localDisk));
  }

  /** One whose clock stands still, with every file of the lake written at the fixtures' time. */
  static Tender later(TestLake lake, Duration sinceFixtures) {
    try {
      for (String file : lake.files()) {
        Files.setLastModifiedTime(lake.root().resolve(file), FileTime.from(FIXTURE_TIME));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Tender(
        lake.target(), builder().clock(new ManualClock(FIXTURE_TIME.plus(sinceFixtures))));
  }

  static Laketender.Builder builder() {
    return Laketender.builder().fsync(false);
  }

  /** Options as they are typed, such as {@code "table=t"}; a bare name is a switch. */
  static Options options(String... typed) {
    Options options = Options.none();
    for (String pair : typed) {
      String[] parts = pair.split("=", 2);
      Option<?> option =
          Stream.of(CommonOptions.ALL, DuckLakeOptions.ALL, DuckLakeCall.LIST_FILES.options())
              .flatMap(List::stream)
              .filter(known -> known.name().equals(parts[0]))
              .findFirst()
              .orElseThrow();
      options = options.withText(option, parts.length == 2 ? parts[1] : "true");
    }
    return options;
  }

  static <R> List<R> rows(DuckLakeResult<R> result) {
    succeeded(result.failures());
    return result.rows();
  }

  static void succeeded(List<Failure> failures) {
    if (!failures.isEmpty()) {
      throw new AssertionError(failures.get(0).cause().getMessage(), failures.get(0).cause());
    }
  }

  static String onlyMessage(List<Failure> failures) {
    assertThat(failures).hasSize(1);
    return failures.get(0).cause().getMessage();
  }

  Maintenance maintenance() {
    return maintenance;
  }

  DuckLake lake() {
    return maintenance.as(DuckLake.class);
  }

  /** Plans and executes, leaving the commit to the test. */
  List<RewriteResult> prepare(String... typed) {
    CompactionPlan plan = maintenance.plan(options(typed));
    succeeded(plan.forecast().failures());
    assertThat(plan.tasks()).isNotEmpty();
    return plan.tasks().stream().map(task -> maintenance.execute(task, Options.none())).toList();
  }

  @Override
  public void close() {
    laketender.close();
  }
}
