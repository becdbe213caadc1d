package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.core.format.ZCurve;
import io.laketender.format.parquet.internal.model.OrderedRun;
import java.util.ArrayList;
import java.util.List;

/** Writes rows in order across files of about the target size. */
final class OrderedFiles {
  private static final double LARGEST_SINGLE_FILE = 1.5;

  private final Workspace workspace;
  private final StagedOutput.Request request;
  private final String table;
  private final List<StagedOutput> files = new ArrayList<>();
  private double rowsPerFile;

  private OrderedFiles(
      Workspace workspace, StagedOutput.Request request, double rowsPerFile, boolean clustered) {
    this.workspace = workspace;
    this.request = request;
    this.rowsPerFile = rowsPerFile;
    this.table = workspace.newName();
    String columns =
        request.columns().stream()
            .map(Sql::working)
            .collect(joining(", ", "", clustered ? ", " + Clustering.POSITION : ""));
    workspace.execute(
        "CREATE TABLE %s AS SELECT %s %s"
            .formatted(table, columns, SortedQuery.of(workspace, request)));
  }

  /** The rows are expected to take {@code storedBytes} in all. */
  static List<StagedOutput> write(
      Workspace workspace, StagedOutput.Request plain, OrderedRun run, double storedBytes) {
    StagedOutput.Request request = run.clustered() ? Clustering.of(workspace, plain) : plain;
    double wanted = storedBytes / request.layout().options().targetFileBytes();
    if (wanted < LARGEST_SINGLE_FILE) {
      return StagedOutput.write(
          workspace, request, plain.relation(), SortedQuery.of(workspace, request));
    }
    OrderedFiles output =
        new OrderedFiles(workspace, request, request.rows() / wanted, run.clustered());
    long start = 0;
    for (long end :
        run.clustered()
            ? output.endsOfCells(new ZCurve(plain.layout().sortOrder().keys().size()), wanted)
            : List.of(request.rows())) {
      output.write(start, end);
      start = end;
    }
    return output.files;
  }

  private List<Long> endsOfCells(ZCurve curve, double wanted) {
    long[] sample =
        workspace
            .query(
                "SELECT %s FROM %s WHERE rowid %% %d = 0 ORDER BY 1"
                    .formatted(Clustering.POSITION, table, 1 + request.rows() / ZCurve.SAMPLE_ROWS),
                row -> row.getLong(1))
            .stream()
            .mapToLong(Long::longValue)
            .toArray();
    List<Long> ends = new ArrayList<>();
    for (long cut : curve.cuts(sample, wanted)) {
      ends.addAll(
          workspace.query(
              "SELECT count(*) FROM %s WHERE %s < %d".formatted(table, Clustering.POSITION, cut),
              row -> row.getLong(1)));
    }
    ends.add(request.rows());
    return ends;
  }

  /** Each file corrects the estimate for the next. Rows for less than two files stay together. */
  private void write(long from, long to) {
    for (long start = from; start < to; ) {
      long parts = Math.max(1, (long) ((to - start) / rowsPerFile));
      long end = start + Math.max(1, (to - start) / parts);
      String rows = "(FROM %s WHERE rowid >= %d AND rowid < %d)".formatted(table, start, end);
      StagedOutput file = StagedOutput.write(workspace, request, rows, "FROM " + rows).get(0);
      files.add(file);
      rowsPerFile =
          (double) request.layout().options().targetFileBytes()
              * file.rows()
              / file.footer().fileSize();
      start = end;
    }
  }
}
