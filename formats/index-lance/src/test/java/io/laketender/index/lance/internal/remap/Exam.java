package io.laketender.index.lance.internal.remap;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.lance.PlainValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.lance.Dataset;
import org.lance.ipc.FullTextQuery;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.Query;
import org.lance.ipc.ScanOptions;

/**
 * Asks real Lance the same of a table before and after its maintenance. A filter or a word must
 * find what a scan finds, and a vector search must keep its recall.
 */
final class Exam {
  private static final double RECALL_TOLERANCE = 0.02;
  private static final int EVERY_PARTITION = 16;
  private static final int SEARCH_WIDTH = 200;
  private static final int REFINE_FACTOR = 5;

  private final Judge judge;
  private final List<Probe> probes;
  private final Map<String, Double> recallBefore;

  enum Judge {
    LANCE_CORE,
    LANCEDB
  }

  /** The ids that a query returned, and whether its plan showed an index, if the judge says. */
  private record Answer(List<Long> ids, boolean usedIndex) {}

  Exam(Judge judge, Path table) {
    this.judge = judge;
    this.probes = Probe.allOf(table);
    List<Probe> searches =
        probes.stream().filter(probe -> probe.type() == Probe.Type.NEAREST).toList();
    this.recallBefore =
        searches.isEmpty()
            ? Map.of()
            : recall(searches, ask(table, searches), truth(table, searches));
  }

  /** Judges the table, or a copy of it. All indexes but those named must show in the plans. */
  void passes(Path table, String... unused) {
    assertThat(faults(table, unused)).as("the answers of %s", judge).isEmpty();
  }

  /** The same for indexes that Lance has rebuilt since, whose recall is its own affair. */
  void answersRightly(Path table) {
    assertThat(faults(table)).allMatch(fault -> fault.contains("recall fell"));
  }

  private List<String> faults(Path table, String... unused) {
    List<Answer> answers = ask(table, probes);
    List<List<Long>> truth = truth(table, probes);
    List<String> faults = new ArrayList<>();
    for (int i = 0; i < probes.size(); i++) {
      Probe probe = probes.get(i);
      List<Long> found = answers.get(i).ids();
      boolean right =
          probe.type() == Probe.Type.NEAREST
              ? Set.copyOf(found).size() == Probe.NEIGHBOURS
              : found.equals(truth.get(i));
      if (!right) {
        faults.add("%s found %d rows, not %d".formatted(probe, found.size(), truth.get(i).size()));
      }
      if (!answers.get(i).usedIndex() && !List.of(unused).contains(probe.index())) {
        faults.add(probe + " did not use its index");
      }
    }
    recall(probes, answers, truth)
        .forEach(
            (index, recall) -> {
              if (!isMisread(index) && recall < recallBefore.get(index) - RECALL_TOLERANCE - 1e-9) {
                faults.add(
                    "%s: recall fell from %s to %s"
                        .formatted(index, recallBefore.get(index), recall));
              }
            });
    assertThat(probes).isNotEmpty();
    return faults;
  }

  /** Beside deleted or unindexed rows, Lance 7 mixes up half of the RQ codes at random. */
  private boolean isMisread(String index) {
    return judge == Judge.LANCE_CORE && index.equals("rq_idx");
  }

  private static Map<String, Double> recall(
      List<Probe> asked, List<Answer> answers, List<List<Long>> truth) {
    return IntStream.range(0, asked.size())
        .filter(i -> asked.get(i).type() == Probe.Type.NEAREST)
        .boxed()
        .collect(
            Collectors.groupingBy(
                i -> asked.get(i).index(),
                Collectors.averagingDouble(
                    i ->
                        answers.get(i).ids().stream().filter(truth.get(i)::contains).count()
                            / (double) Probe.NEIGHBOURS)));
  }

  private List<Answer> ask(Path table, List<Probe> asked) {
    if (judge == Judge.LANCEDB) {
      return askLanceDb(table, asked);
    }
    return LanceJudge.of(table)
        .read(
            dataset ->
                asked.stream().map(probe -> new Answer(ids(dataset, probe, true), true)).toList());
  }

  private static List<List<Long>> truth(Path table, List<Probe> asked) {
    // The vector columns of a table hold the same vectors.
    Map<String, List<Long>> byQuery = new HashMap<>();
    return LanceJudge.of(table)
        .read(
            dataset ->
                asked.stream()
                    .map(
                        probe ->
                            byQuery.computeIfAbsent(
                                probe.query(), unused -> ids(dataset, probe, false)))
                    .toList());
  }

  private static List<Long> ids(Dataset dataset, Probe probe, boolean indexed) {
    ScanOptions.Builder scan =
        new ScanOptions.Builder().columns(List.of("id")).useScalarIndex(indexed);
    switch (probe.type()) {
      case FILTER -> scan.filter(probe.query());
      case WORD -> {
        if (indexed) {
          scan.columns(List.of("id", "_score"))
              .fullTextQuery(FullTextQuery.match(probe.query(), probe.column()));
        } else {
          scan.filter("regexp_like(%s, '(^| )%s( |$)')".formatted(probe.column(), probe.query()));
        }
      }
      case NEAREST ->
          scan.columns(List.of("id", "_distance"))
              .nearest(
                  new Query.Builder()
                      .setColumn(probe.column())
                      .setKey(probe.vector())
                      .setK(Probe.NEIGHBOURS)
                      .setNprobes(EVERY_PARTITION)
                      .setEf(SEARCH_WIDTH)
                      .setRefineFactor(REFINE_FACTOR)
                      .setUseIndex(indexed)
                      .build());
    }
    try (LanceScanner scanner = dataset.newScan(scan.build())) {
      return PlainValues.rows(scanner.scanBatches()).stream()
          .map(row -> (Long) row.get(0))
          .sorted()
          .toList();
    } catch (Exception e) {
      throw new AssertionError("Lance cannot answer " + probe + ": " + e.getMessage(), e);
    }
  }

  private static List<Answer> askLanceDb(Path table, List<Probe> asked) {
    String script =
        """
        let lines = "";
        for (const query of [%s]) {
          const plan = await query.select(["id"]).explainPlan();
          const rows = await query.toArrow();
          const ids = rows.numRows ? Array.from(rows.getChild("id").toArray()) : [];
          lines += [/ScalarIndexQuery|MatchQuery|ANNSubIndex/.test(plan), ...ids].join(" ") + "\\n";
        }
        return lines;
        """;
    String queries = asked.stream().map(Exam::inJavaScript).collect(joining(","));
    return LanceDbJudge.of(table)
        .run(script.formatted(queries))
        .text()
        .lines()
        .map(
            line ->
                new Answer(
                    Stream.of(line.split(" ")).skip(1).map(Long::valueOf).sorted().toList(),
                    line.startsWith("true")))
        .toList();
  }

  private static String inJavaScript(Probe probe) {
    return switch (probe.type()) {
      case FILTER -> "table.query().where(\"%s\")".formatted(probe.query());
      case WORD ->
          "table.query().fullTextSearch('%s', {columns: '%s'}).limit(1e5)"
              .formatted(probe.query(), probe.column());
      case NEAREST ->
          "table.vectorSearch(%s).column('%s').nprobes(%d).ef(%d).refineFactor(%d).limit(%d)"
              .formatted(
                  probe.query(),
                  probe.column(),
                  EVERY_PARTITION,
                  SEARCH_WIDTH,
                  REFINE_FACTOR,
                  Probe.NEIGHBOURS);
    };
  }
}
