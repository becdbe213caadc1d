package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.number;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.Failure;
import io.laketender.core.report.VerificationReport;
import io.laketender.core.report.VerificationReport.Checked;
import java.util.List;

/** How many files were checked; each bad one is a failure of its own. */
public record VerificationView(VerificationReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    for (Checked history : report.histories()) {
      String files = count(history.files(), "file");
      long failed = failures().stream().filter(each -> each.table().equals(history.name())).count();
      if (failed > 0 && history.damagedFiles() == 0) {
        page.heading(history.name() + " could not be checked in full");
        page.line(number(failed) + " of " + files + " could not be read. The others are sound.");
      } else if (history.damagedFiles() == 0) {
        page.heading(history.name() + " is sound");
        page.line("Checked " + files + ", " + bytes(history.soundBytes()) + ".");
      } else {
        page.heading(history.name() + " is damaged");
        page.line(number(history.damagedFiles()) + " of " + files + " failed the check.");
      }
    }
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode histories = json.putArray("histories");
    for (Checked history : report.histories()) {
      histories
          .addObject()
          .put("name", history.name())
          .put("files", history.files())
          .put("damaged_files", history.damagedFiles())
          .put("sound_bytes", history.soundBytes());
    }
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }
}
