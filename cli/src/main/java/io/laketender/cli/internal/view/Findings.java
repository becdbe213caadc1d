package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.moment;
import static io.laketender.cli.internal.console.Humanize.number;
import static io.laketender.cli.internal.console.Humanize.percent;

import io.laketender.core.plan.Version;
import io.laketender.core.report.CleanupReport.Pruned;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.report.IndexReport;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.InspectionReport.Storage;
import io.laketender.core.report.KeySpread;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An inspection put into words, for the terminal and the web page alike. */
record Findings(InspectionReport report) {
  private static final int VERSIONS_SHOWN = 3;

  /** A table's figures by their labels, in the order in which they are shown. */
  static Map<String, String> facts(InspectionReport.Table table) {
    FragmentTotals totals = FragmentTotals.of(table.fragments());
    long storedRows = table.liveRows() + totals.deletedRows();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Version", table.version() + " (" + count(table.versions(), "version") + " kept)");
    facts.put("Live rows", number(table.liveRows()));
    facts.put(
        "Deleted rows",
        number(totals.deletedRows()) + " (" + percent(totals.deletedRows(), storedRows) + ")");
    facts.put("Fragments", number(totals.fragments()) + " (" + count(totals.files(), "file") + ")");
    facts.put("Size", bytes(totals.bytes()));
    if (totals.droppedBytes() > 0) {
      facts.put(
          "Dropped columns",
          bytes(totals.droppedBytes())
              + " ("
              + percent(totals.droppedBytes(), totals.bytes())
              + ")");
    }
    table.details().forEach((key, value) -> facts.put(label(key), value));
    table.indexes().forEach(index -> facts.put("Index " + index.name(), health(index)));
    table.keys().forEach(key -> facts.put("Filter on " + key.key(), spread(key, totals)));
    return facts;
  }

  private static String spread(KeySpread key, FragmentTotals totals) {
    return "one value reads %s of %s, and at most %s"
        .formatted(
            number(Math.round(key.typical())),
            count(totals.fragments(), "fragment"),
            number(key.most()));
  }

  private static String health(IndexHealth index) {
    return "%s, %s: %s indexed, %s not%s"
        .formatted(
            index.kind(),
            count(index.segments(), "segment"),
            count(index.indexedRows(), "row"),
            number(index.unindexedRows()),
            index.pendingRemap() ? "; a remap is pending" : "");
  }

  /** Turns {@code file_version} into "File version". What follows a dot is a user's own key. */
  private static String label(String key) {
    String[] parts = key.split("\\.", 2);
    String words = parts[0].replace('_', ' ');
    return words.substring(0, 1).toUpperCase(Locale.ROOT)
        + words.substring(1)
        + (parts.length > 1 ? ": " + parts[1] : "");
  }

  /**
   * Where each table has a history of its own, that follows it; a lake's follows all its tables.
   */
  void inReadingOrder(Consumer<InspectionReport.Table> onTable, Consumer<Storage> onStorage) {
    if (report.tables().size() != report.histories().size()) {
      report.tables().forEach(onTable);
      report.histories().forEach(onStorage);
      return;
    }
    for (int index = 0; index < report.tables().size(); index++) {
      onTable.accept(report.tables().get(index));
      onStorage.accept(report.histories().get(index));
    }
  }

  static List<Version> lastVersions(Storage history) {
    List<Version> recent = history.recentVersions();
    return recent.subList(Math.max(0, recent.size() - VERSIONS_SHOWN), recent.size());
  }

  String verdict() {
    if (report.maintenanceDue()) {
      return "Maintenance is due";
    }
    return new InspectionView(report, false).failures().isEmpty()
        ? "No maintenance is due"
        : "Not everything could be inspected";
  }

  /** What {@code optimize} would do, and what space that takes and gives. */
  List<String> forecast() {
    List<String> sentences = new ArrayList<>();
    report.forecast().compaction().tables().stream()
        .filter(table -> !table.rewrites().isEmpty())
        .forEach(table -> sentences.add(rewriting(table)));
    if (!sentences.isEmpty()) {
      sentences.add(
          "That takes about " + bytes(report.extraBytes()) + " more space, " + untilWhen());
    }
    report
        .forecast()
        .compaction()
        .blocked()
        .forEach(
            work ->
                sentences.add(
                    "optimize cannot compact all of %s: %s."
                        .formatted(work.table(), work.reason())));
    report.forecast().index().tables().forEach(table -> sentences.addAll(indexing(table)));
    report.forecast().cleanup().histories().stream()
        .filter(history -> !history.expired().isEmpty() || !history.deleted().isEmpty())
        .forEach(history -> sentences.add(pruning(history)));
    return sentences;
  }

  private static String rewriting(CompactionReport.Table table) {
    RewriteTotals totals = RewriteTotals.of(table.rewrites());
    if (CompactionView.flushes(table)) {
      return "optimize would flush %s.".formatted(CompactionView.flushed(table));
    }
    List<String> dead = new ArrayList<>();
    if (totals.removed().deletedRows() > 0) {
      dead.add(count(totals.removed().deletedRows(), "deleted row"));
    }
    if (totals.removed().droppedBytes() > 0) {
      dead.add(bytes(totals.removed().droppedBytes()) + " of former columns");
    }
    return "optimize would rewrite %s of %s as %s%s."
        .formatted(
            count(totals.removed().fragments(), "fragment"),
            table.name(),
            number(totals.fragmentsAdded()),
            dead.isEmpty() ? "" : ", dropping " + String.join(" and ", dead));
  }

  private static List<String> indexing(IndexReport.Table table) {
    List<String> sentences = new ArrayList<>();
    List<String> names =
        IndexView.changes(table).stream().map(IndexReport.Index::name).distinct().toList();
    if (!names.isEmpty()) {
      sentences.add(
          "optimize would update these indexes of %s: %s."
              .formatted(table.name(), String.join(", ", names)));
    }
    IndexView.warnings(table)
        .forEach(warning -> sentences.add("In " + table.name() + ", " + warning + "."));
    return sentences;
  }

  private String untilWhen() {
    Optional<Instant> expiry =
        report.histories().stream()
            .flatMap(history -> history.replacedFilesExpire().stream())
            .max(Comparator.naturalOrder());
    return expiry
        .map(when -> "until a cleanup after " + moment(when) + " frees the old files.")
        .orElse("until a cleanup frees the old files.");
  }

  private static String pruning(Pruned history) {
    return "optimize would expire %s of %s and delete %s, freeing %s."
        .formatted(
            count(history.expired().size(), "version"),
            history.name(),
            count(history.deleted().size(), "file"),
            bytes(history.bytesRemoved()));
  }
}
