package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.moment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.html.HtmlEscapers;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.core.plan.Version;
import io.laketender.core.report.InspectionReport;
import io.laketender.core.report.InspectionReport.SizeBucket;
import io.laketender.core.report.InspectionReport.Storage;
import io.laketender.core.report.InspectionReport.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An inspection as one self-contained web page, with no script. */
public final class InspectionHtml {
  private final StringBuilder html = new StringBuilder();
  private final InspectionReport report;

  private InspectionHtml(InspectionReport report) {
    this.report = report;
  }

  public static String render(InspectionReport report, Instant now) {
    InspectionHtml page = new InspectionHtml(report);
    page.verdict(now);
    if (report.tables().size() > 1) {
      page.overview();
    }
    new Findings(report).inReadingOrder(page::table, page::storage);
    return template().replace("<!-- report -->", page.html);
  }

  private void verdict(Instant now) {
    Findings findings = new Findings(report);
    add("<header class=\"%s\">", report.maintenanceDue() ? "due" : "");
    add("<p class=\"faint\">Laketender health report, %s</p>", moment(now));
    add("<h1>%s</h1>", findings.verdict());
    findings.forecast().forEach(sentence -> add("<p>%s</p>", sentence));
    new InspectionView(report, false)
        .failures().stream()
            .map(failure -> failure.cause().getMessage())
            .distinct()
            .forEach(message -> add("<p class=\"failure\">%s</p>", String.valueOf(message)));
    add("</header>");
  }

  private void overview() {
    add("<section class=\"wide\"><h2>All %s</h2>", count(report.tables().size(), "table"));
    add("<div class=\"pair\"><div>");
    chart("Size by table", new Chart(report.tables().stream().map(this::sizeBar).toList()));
    add("</div><div>");
    chart("Fragments by size", Chart.ofSizes(wholeHistogram()));
    add("</div></div></section>");
  }

  private List<SizeBucket> wholeHistogram() {
    Map<Long, SizeBucket> buckets = new TreeMap<>();
    report.tables().stream()
        .flatMap(table -> table.histogram().stream())
        .forEach(bucket -> buckets.merge(bucket.fromBytes(), bucket, InspectionHtml::sum));
    return List.copyOf(buckets.values());
  }

  private static SizeBucket sum(SizeBucket one, SizeBucket other) {
    return new SizeBucket(
        one.fromBytes(),
        one.belowBytes(),
        one.fragments() + other.fragments(),
        one.bytes() + other.bytes());
  }

  private Chart.Bar sizeBar(Table table) {
    long size = FragmentTotals.of(table.fragments()).bytes();
    return new Chart.Bar(table.name(), size, bytes(size), "live");
  }

  private void table(Table table) {
    add("<section><h2>%s <small>%s</small></h2>", table.name(), table.format());
    facts(Findings.facts(table));
    chart("Fragments by size", Chart.ofSizes(table.histogram()));
    report.forecast().compaction().tables().stream()
        .filter(forecast -> forecast.name().equals(table.name()))
        .flatMap(forecast -> CompactionView.notes(forecast).stream())
        .forEach(note -> add("<p class=\"faint\">%s</p>", note));
    add("</section>");
  }

  private void storage(Storage history) {
    add("<section><h2>Storage <small>%s</small></h2>", history.split().name());
    chart("Where the " + bytes(history.split().total()) + " are", Chart.ofStorage(history.split()));
    add("<h3>Recent versions</h3><dl>");
    for (Version version : Findings.lastVersions(history)) {
      add(
          "<dt>Version %s</dt><dd>%s <small>%s</small></dd>",
          version.number(), moment(version.committed()), String.join(", ", version.heldBy()));
    }
    add("</dl></section>");
  }

  private void facts(Map<String, String> facts) {
    add("<dl>");
    facts.forEach((label, value) -> add("<dt>%s</dt><dd>%s</dd>", label, value));
    add("</dl>");
  }

  private void chart(String title, Chart chart) {
    add("<h3>%s</h3><div class=\"chart\">", title);
    for (Chart.Bar bar : chart.bars()) {
      long width = bar.amount() == 0 ? 0 : (long) Math.ceil(100.0 * bar.amount() / chart.longest());
      add(
          "<span>%s</span><div><i class=\"%s\" style=\"width:%s%%\"></i></div><b>%s</b>",
          bar.label(), bar.kind(), width, bar.amountText());
    }
    add("</div>");
  }

  /** The only way into the page: every value is escaped, so names from a table stay text. */
  @SuppressWarnings("AnnotateFormatMethod")
  private void add(String markup, Object... values) {
    Object[] escaped =
        Stream.of(values)
            .map(value -> HtmlEscapers.htmlEscaper().escape(Humanize.printable(value.toString())))
            .toArray();
    html.append(markup.formatted(escaped)).append('\n');
  }

  private static String template() {
    try (InputStream page =
        requireNonNull(InspectionHtml.class.getResourceAsStream("report.html"))) {
      return new String(page.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
