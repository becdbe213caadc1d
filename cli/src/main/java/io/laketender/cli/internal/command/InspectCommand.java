package io.laketender.cli.internal.command;

import io.laketender.Fleet;
import io.laketender.Laketender;
import io.laketender.cli.internal.view.InspectionHtml;
import io.laketender.cli.internal.view.InspectionView;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.policy.ScheduleOptions;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = {
      "Show a table's health, where its space goes, and what optimize would gain.",
      "Reads metadata only. The flags of optimize shape the forecast."
    })
final class InspectCommand extends FleetCommand {
  @Parameters(arity = "0..1", paramLabel = "TARGET", description = TargetCommand.TARGET_HELP)
  private List<String> targets = List.of();

  @Option(names = "--check", description = "Exit with 3 if maintenance is due.")
  private boolean check;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as one self-contained web page.")
  private @Nullable String htmlFile;

  InspectCommand(Session session) {
    super(session);
    flags
        .without(CommonOptions.DRY_RUN, CommonOptions.CHECK_ROWS, CommonOptions.COMMIT_BATCH_BYTES)
        .beside(List.of(ScheduleOptions.SHARD));
  }

  @Override
  List<String> targets() {
    return targets;
  }

  @Override
  int run(Laketender tender) {
    InspectionReport report = call(tender, Maintenance::inspect, Fleet::inspect);
    if (htmlFile != null) {
      try (ObjectWriter page = tender.store().create(Location.parse(htmlFile))) {
        page.write(StandardCharsets.UTF_8.encode(InspectionHtml.render(report, Instant.now())));
        page.finish();
      }
    }
    return output.show(new InspectionView(report, check));
  }
}
