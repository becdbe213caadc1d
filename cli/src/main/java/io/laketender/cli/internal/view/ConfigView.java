package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.ConfigReport.Entry;
import io.laketender.core.report.Failure;
import java.util.List;

/**
 * Stored settings, scope by scope.
 *
 * @param keys those to show; all if it is empty
 */
public record ConfigView(ConfigReport report, List<String> keys) implements View {
  @Override
  public void print(Page page, boolean complete) {
    List<Entry> entries = entries();
    if (entries.isEmpty() && report.failures().isEmpty()) {
      page.heading(
          keys.isEmpty() ? "No settings are stored" : "Not set: " + String.join(", ", keys));
    }
    for (String scope : entries.stream().map(Entry::scope).distinct().toList()) {
      Grid grid = new Grid("<<");
      entries.stream()
          .filter(entry -> entry.scope().equals(scope))
          .forEach(entry -> grid.row(entry.key(), entry.value()));
      page.heading("Settings of " + scope);
      page.grid(grid);
    }
    report.warnings().forEach(page::warning);
    new AutoCleanups(false, report.autoCleanups()).print(page, complete);
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode settings = json.putArray("settings");
    for (Entry entry : entries()) {
      settings
          .addObject()
          .put("scope", entry.scope())
          .put("key", entry.key())
          .put("value", entry.value());
    }
    report.warnings().forEach(json.putArray("warnings")::add);
    new AutoCleanups(false, report.autoCleanups()).writeTo(json);
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }

  private List<Entry> entries() {
    return report.entries().stream()
        .filter(entry -> keys.isEmpty() || keys.contains(entry.key()))
        .toList();
  }
}
