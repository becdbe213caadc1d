package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.number;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.IndexReport.Action;
import io.laketender.core.report.IndexReport.Index;
import io.laketender.core.report.IndexReport.Table;
import java.util.List;
import java.util.Locale;

/** What an update did or would do to each index, and why it left any behind. */
public record IndexView(IndexReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    if (report.tables().isEmpty() && report.failures().isEmpty()) {
      page.heading("Nothing to index: no table has an index");
    }
    printTables(page, complete);
  }

  /** Says nothing of tables that have no index. */
  void printTables(Page page, boolean complete) {
    for (Table table : report.tables()) {
      page.heading(heading(table));
      Grid grid = new Grid("<<<><").titles("Index", "Kind", "Action", "Rows");
      for (Index index : table.indexes()) {
        grid.row(
            index.name(),
            index.kind(),
            actionInWords(index),
            index.action() == Action.UP_TO_DATE ? "" : number(index.rows()),
            index.action() == Action.SKIPPED ? "" : index.detail());
      }
      page.grid(grid);
      warnings(table).forEach(page::warning);
    }
    autoCleanups().print(page, complete);
  }

  static List<Index> changes(Table table) {
    return table.indexes().stream()
        .filter(index -> index.action() != Action.UP_TO_DATE && index.action() != Action.SKIPPED)
        .toList();
  }

  static List<String> warnings(Table table) {
    return table.indexes().stream()
        .filter(index -> index.action() == Action.SKIPPED)
        .map(index -> "the index " + index.name() + " is left as it was: " + index.detail())
        .toList();
  }

  static String actionInWords(Index index) {
    return action(index).replace('_', ' ');
  }

  private String heading(Table table) {
    if (changes(table).isEmpty()) {
      return (warnings(table).isEmpty() ? "Nothing to index in " : "No index was updated in ")
          + table.name();
    }
    return report.dryRun()
        ? "Would update the indexes of " + table.name()
        : "Updated the indexes of " + table.name() + ", now at version " + table.version();
  }

  @Override
  public void writeTo(ObjectNode json) {
    ArrayNode tables = json.put("dry_run", report.dryRun()).putArray("tables");
    for (Table table : report.tables()) {
      ArrayNode indexes =
          tables
              .addObject()
              .put("name", table.name())
              .put("version", table.version())
              .putArray("indexes");
      for (Index index : table.indexes()) {
        indexes
            .addObject()
            .put("name", index.name())
            .put("kind", index.kind())
            .put("action", action(index))
            .put("rows", index.rows())
            .put("detail", index.detail());
      }
    }
    autoCleanups().writeTo(json);
  }

  @Override
  public List<BlockedWork> blocked() {
    return report.blocked();
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }

  private static String action(Index index) {
    return index.action().name().toLowerCase(Locale.ROOT);
  }

  private AutoCleanups autoCleanups() {
    return new AutoCleanups(report.dryRun(), report.autoCleanups());
  }
}
