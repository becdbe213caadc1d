package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.number;
import static io.laketender.cli.internal.console.Humanize.ranges;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingLong;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.plan.Fragment;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.CompactionReport.Rewrite;
import io.laketender.core.report.CompactionReport.Table;
import io.laketender.core.report.Failure;
import io.laketender.core.report.RemainingWork;
import io.laketender.core.report.Skip;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a compaction did or would do, and what it left alone. */
public record CompactionView(CompactionReport report) implements View {
  @Override
  public void print(Page page, boolean complete) {
    if (report.tables().isEmpty() && report.failures().isEmpty()) {
      page.heading("Nothing to compact: no table takes part");
    }
    for (Table table : report.tables()) {
      if (table.rewrites().isEmpty()) {
        page.heading("Nothing to compact in " + table.name());
      } else if (flushes(table)) {
        page.heading(
            report.dryRun()
                ? "Would flush " + flushed(table)
                : "Flushed " + flushed(table) + ", now at version " + table.version());
      } else if (report.dryRun()) {
        page.heading("Would compact " + table.name());
        printTotals(page, table);
        printTasks(page, Listing.of(table.rewrites(), complete));
      } else {
        page.heading("Compacted " + table.name() + ", now at version " + table.version());
        printTotals(page, table);
      }
      printNotes(page, table);
    }
    autoCleanups().print(page, complete);
  }

  static boolean flushes(Table table) {
    return table.rewrites().stream().anyMatch(Rewrite::flushes);
  }

  /** Such as "3 inlined rows and 2 deletes of main.events to 2 files". */
  static String flushed(Table table) {
    Map<Fragment.Kind, Long> counts =
        table.rewrites().stream()
            .flatMap(rewrite -> rewrite.sources().stream())
            .collect(groupingBy(Fragment::kind, TreeMap::new, summingLong(Fragment::rows)));
    String what =
        counts.entrySet().stream()
            .map(
                kind ->
                    count(
                        kind.getValue(),
                        kind.getKey() == Fragment.Kind.INLINED_ROWS ? "inlined row" : "delete"))
            .collect(joining(" and "));
    return "%s of %s to %s"
        .formatted(
            what, table.name(), count(RewriteTotals.of(table.rewrites()).filesAdded(), "file"));
  }

  private void printTotals(Page page, Table table) {
    RewriteTotals totals = RewriteTotals.of(table.rewrites());
    FragmentTotals removed = totals.removed();
    String about = report.dryRun() ? "~" : "";
    Grid grid =
        new Grid("<>>")
            .titles("", "Replaced", "By")
            .row("Fragments", number(removed.fragments()), number(totals.fragmentsAdded()))
            .row("Files", number(removed.files()), number(totals.filesAdded()))
            .row("Size", bytes(removed.bytes()), about + bytes(totals.bytesAdded()));
    if (removed.deletedRows() > 0) {
      grid.row("Deleted rows", number(removed.deletedRows()), "0");
    }
    page.grid(grid);
  }

  private static void printTasks(Page page, Listing<Rewrite> tasks) {
    Grid grid = new Grid(">>><").titles("Task", "Live rows", "Size", "Fragments");
    int position = 0;
    for (Rewrite task : tasks.shown()) {
      FragmentTotals sources = FragmentTotals.of(task.sources());
      grid.row(
          number(++position),
          number(sources.liveRows()),
          bytes(sources.bytes()),
          ranges(ids(task)));
    }
    page.gap();
    page.grid(grid);
    tasks.printRest(page);
  }

  static void printNotes(Page page, Table table) {
    notes(table).forEach(page::line);
    table.warnings().forEach(page::warning);
  }

  /** Why a table's other fragments stay as they are. */
  static List<String> notes(Table table) {
    List<String> notes = new ArrayList<>();
    for (Skip skip : table.skips()) {
      List<Long> ids = skip.fragmentIds();
      String left = "Left " + count(ids.size(), "fragment") + " (" + ranges(ids) + "): ";
      notes.add((ids.isEmpty() ? "Skipped: " : left) + skip.reason());
    }
    RemainingWork remaining = table.remaining();
    if (remaining.fragments() > 0) {
      notes.add(
          "Beyond this run's budget: %s of %s, %s; run again to go on"
              .formatted(
                  count(remaining.tasks(), "task"),
                  count(remaining.fragments(), "fragment"),
                  bytes(remaining.bytes())));
    }
    return notes;
  }

  @Override
  public void writeTo(ObjectNode json) {
    json.put("dry_run", report.dryRun());
    RewriteTotals.of(report.tables().stream().flatMap(table -> table.rewrites().stream()).toList())
        .writeTo(json);
    ArrayNode tables = json.putArray("tables");
    report.tables().forEach(table -> write(table, tables.addObject()));
    autoCleanups().writeTo(json);
  }

  private static void write(Table table, ObjectNode json) {
    json.put("name", table.name()).put("version", table.version());
    RewriteTotals.of(table.rewrites()).writeTo(json);
    ArrayNode tasks = json.putArray("tasks");
    for (Rewrite rewrite : table.rewrites()) {
      ObjectNode task = tasks.addObject();
      ids(rewrite).forEach(task.putArray("fragment_ids")::add);
      RewriteTotals.of(List.of(rewrite)).writeTo(task);
    }
    ArrayNode skips = json.putArray("skips");
    for (Skip skip : table.skips()) {
      ObjectNode entry =
          skips.addObject().put("reason", skip.reason()).put("blocked", skip.blocked());
      skip.fragmentIds().forEach(entry.putArray("fragment_ids")::add);
    }
    json.putObject("remaining")
        .put("tasks", table.remaining().tasks())
        .put("fragments", table.remaining().fragments())
        .put("rows", table.remaining().liveRows())
        .put("bytes", table.remaining().bytes());
    table.warnings().forEach(json.putArray("warnings")::add);
  }

  @Override
  public List<BlockedWork> blocked() {
    return report.blocked();
  }

  @Override
  public List<Failure> failures() {
    return report.failures();
  }

  private AutoCleanups autoCleanups() {
    return new AutoCleanups(report.dryRun(), report.autoCleanups());
  }

  private static List<Long> ids(Rewrite rewrite) {
    return rewrite.sources().stream().map(Fragment::id).toList();
  }
}
