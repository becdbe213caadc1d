package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.moment;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Grid;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.plan.Version;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.InspectionReport.SizeBucket;
import io.laketender.core.report.InspectionReport.Storage;
import io.laketender.core.report.InspectionReport.Table;
import io.laketender.core.report.KeySpread;
import io.laketender.core.report.StorageSplit;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whether tables need work, and why they are so big.
 *
 * @param check whether maintenance that is due should show in the exit code
 */
public record InspectionView(InspectionReport report, boolean check) implements View {
  private static final int BAR_WIDTH = 32;

  @Override
  public void print(Page page, boolean complete) {
    Findings findings = new Findings(report);
    findings.inReadingOrder(
        table -> printTable(page, table), history -> printStorage(page, history, complete));
    if (!report.tables().isEmpty() || !report.histories().isEmpty()) {

      page.heading(findings.verdict());
      findings.forecast().forEach(page::line);
    }
  }

  private void printTable(Page page, Table table) {
    page.heading(table.name() + " (" + table.format() + ")");
    Grid facts = new Grid("<<");
    Findings.facts(table).forEach((label, value) -> facts.row(label, value));
    page.grid(facts);
    report.forecast().compaction().tables().stream()
        .filter(forecast -> forecast.name().equals(table.name()))
        .forEach(forecast -> CompactionView.printNotes(page, forecast));
    if (!table.fragments().isEmpty()) {
      page.gap();
      printChart(
          page, new Grid("<><").titles("Fragment size", "Count"), Chart.ofSizes(table.histogram()));
    }
  }

  private void printStorage(Page page, Storage history, boolean complete) {
    StorageSplit split = history.split();
    page.heading("Storage of " + split.name() + ": " + bytes(split.total()));
    printChart(page, new Grid("<><"), Chart.ofStorage(split));
    report.forecast().cleanup().histories().stream()
        .filter(forecast -> forecast.name().equals(split.name()))
        .forEach(forecast -> CleanupView.printNotes(page, forecast));
    Grid versions = new Grid("><<").titles("Version", "Committed");
    for (Version version : complete ? history.recentVersions() : Findings.lastVersions(history)) {
      versions.row(
          Long.toString(version.number()),
          moment(version.committed()),
          String.join(", ", version.heldBy()));
    }
    page.gap();
    page.grid(versions);
  }

  private static void printChart(Page page, Grid grid, Chart chart) {
    for (Chart.Bar bar : chart.bars()) {
      grid.row(bar.label(), bar.amountText(), Grid.bar(bar.amount(), chart.longest(), BAR_WIDTH));
    }
    page.grid(grid);
  }

  @Override
  public void writeTo(ObjectNode json) {
    json.put("maintenance_due", report.maintenanceDue()).put("extra_bytes", report.extraBytes());
    ArrayNode tables = json.putArray("tables");
    report.tables().forEach(table -> write(table, tables.addObject()));
    ArrayNode histories = json.putArray("histories");
    report.histories().forEach(history -> write(history, histories.addObject()));
    new OptimizationView(report.forecast()).writeTo(json.putObject("forecast"));
  }

  private static void write(Table table, ObjectNode json) {
    FragmentTotals totals = FragmentTotals.of(table.fragments());
    json.put("name", table.name())
        .put("format", table.format())
        .put("version", table.version())
        .put("versions", table.versions())
        .put("rows", table.liveRows())
        .put("deleted_rows", totals.deletedRows())
        .put("fragments", totals.fragments())
        .put("files", totals.files())
        .put("bytes", totals.bytes())
        .put("dropped_column_bytes", totals.droppedBytes());
    table.details().forEach(json.putObject("details")::put);
    ArrayNode indexes = json.putArray("indexes");
    for (IndexHealth index : table.indexes()) {
      indexes
          .addObject()
          .put("name", index.name())
          .put("kind", index.kind())
          .put("indexed_rows", index.indexedRows())
          .put("unindexed_rows", index.unindexedRows())
          .put("segments", index.segments())
          .put("pending_remap", index.pendingRemap());
    }
    ArrayNode keys = json.putArray("keys");
    for (KeySpread key : table.keys()) {
      keys.addObject()
          .put("key", key.key())
          .put("files_per_point_filter", key.typical())
          .put("most_files_per_point_filter", key.most());
    }
    ArrayNode histogram = json.putArray("histogram");
    for (SizeBucket bucket : table.histogram()) {
      histogram
          .addObject()
          .put("from_bytes", bucket.fromBytes())
          .put("below_bytes", bucket.belowBytes())
          .put("fragments", bucket.fragments())
          .put("bytes", bucket.bytes());
    }
  }

  private static void write(Storage history, ObjectNode json) {
    StorageSplit split = history.split();
    json.put("name", split.name())
        .put("total_bytes", split.total())
        .put("live_bytes", split.live())
        .put("held_by_retention_bytes", split.heldByRetention())
        .put("reclaimable_bytes", split.reclaimable())
        .put("unverified_bytes", split.unverified())
        .put(
            "replaced_files_expire",
            history.replacedFilesExpire().map(Instant::toString).orElse(null));
    split.heldByRef().forEach(json.putObject("held_by_ref_bytes")::put);
    CleanupView.writeVersions(history.recentVersions(), json.putArray("recent_versions"));
  }

  @Override
  public List<BlockedWork> blocked() {
    return report.blocked();
  }

  @Override
  public List<Failure> failures() {
    return Stream.concat(
            report.failures().stream(), new OptimizationView(report.forecast()).failures().stream())
        .toList();
  }

  @Override
  public boolean callsForMaintenance() {
    return check && report.maintenanceDue();
  }
}
