package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.view.DemoView;
import io.laketender.core.LaketenderException;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Cutoff;
import io.laketender.core.option.Options;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ScratchFolder;
import io.laketender.table.lance.internal.SampleTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description = "Write a neglected Lance table, optimize it, and show before and after.")
final class DemoCommand extends Subcommand {
  private static final String TABLE = "demo.lance";
  private static final Options KEEP_NO_HISTORY =
      Options.none().with(CommonOptions.OLDER_THAN, Cutoff.age(Duration.ZERO));

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description =
          "Where to write and keep " + TABLE + ". Default: a folder that is then removed.")
  private @Nullable String folder;

  DemoCommand(Session session) {
    super(session);
  }

  @Override
  int run(Laketender tender) {
    if (folder != null) {
      return output.show(demonstrate(tender, Location.parseEscaped(folder).resolve(TABLE), true));
    }
    try (ScratchFolder temporary =
        ScratchFolder.below(Path.of(System.getProperty("java.io.tmpdir")))) {
      return output.show(demonstrate(tender, Location.of(temporary.path()).resolve(TABLE), false));
    } catch (IOException e) {
      throw new LaketenderException(
          "cannot use the temporary folder " + e.getMessage() + "; give demo a DIR", e);
    }
  }

  private DemoView demonstrate(Laketender tender, Location table, boolean kept) {
    try (Stream<ObjectInfo> existing = tender.store().list(table)) {
      if (existing.findAny().isPresent()) {
        throw new LaketenderException(table + " exists already; remove it, or give another DIR");
      }
    }
    output.notice("Writing a neglected table: many small appends, and some deletes.");
    try (Laketender hasty = engine.builder().fsync(false).build()) {
      SampleTable.write(hasty.store(), table, Clock.systemUTC());
    }
    try (Maintenance maintenance = tender.open(table.toString())) {
      InspectionReport before = maintenance.inspect();
      long start = System.nanoTime();
      OptimizationReport run = maintenance.optimize(KEEP_NO_HISTORY);
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      return new DemoView(table, kept, before, run, took, maintenance.inspect());
    }
  }
}
