package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.core.format.ZCurve;
import io.laketender.format.parquet.internal.model.SortKey;
import io.laketender.format.parquet.internal.model.SortOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gives each row its position on a {@link ZCurve} over the sort keys. */
final class Clustering {
  static final String POSITION = Sql.identifier("laketender#curve");

  private Clustering() {}

  /** The same rows with their positions, to be sorted by those. */
  static StagedOutput.Request of(Workspace workspace, StagedOutput.Request request) {
    SortOrder order = request.layout().sortOrder();
    ZCurve curve = new ZCurve(order.keys().size());
    String keyed = SortedQuery.withKeys(request.relation(), request.layout());
    String sample = workspace.newName();
    workspace.execute(
        "CREATE TABLE %s AS SELECT %s FROM %s USING SAMPLE reservoir(%d ROWS) REPEATABLE (0)"
            .formatted(
                sample,
                IntStream.range(0, curve.keys())
                    .mapToObj(SortedQuery::keyName)
                    .collect(joining(", ")),
                keyed,
                ZCurve.SAMPLE_ROWS));
    String position =
        IntStream.range(0, curve.keys())
            .mapToObj(key -> placeOf(workspace, curve, key, sample))
            .collect(joining(" | "));
    String kept = request.columns().stream().map(Sql::working).collect(joining(", "));
    return request.on(
        "(SELECT %s, %s AS %s FROM %s)".formatted(kept, position, POSITION, keyed),
        new SortOrder(List.of(new SortKey(POSITION, false, false)), order.columns(), List.of()));
  }

  /** The boundaries stay in a variable, so no value is ever spelt as text. */
  private static String placeOf(Workspace workspace, ZCurve curve, int key, String sample) {
    String name = SortedQuery.keyName(key);
    int values =
        workspace
            .query("SELECT count(%s) FROM %s".formatted(name, sample), row -> row.getInt(1))
            .get(0);
    if (values == 0) {
      return "0::BIGINT";
    }
    int[] boundaries = curve.boundaries(values);
    String variable = workspace.newName();
    workspace.execute(
        "SET VARIABLE %s = (SELECT list_select(list(%s ORDER BY %2$s), %s) FROM %s WHERE %2$s IS NOT NULL)"
            .formatted(
                variable,
                name,
                Arrays.toString(IntStream.of(boundaries).map(index -> index + 1).toArray()),
                sample));
    return "(" + search(curve, key, variable, 0, boundaries.length) + ")::BIGINT";
  }

  /** A binary search for a rank from {@code low} to {@code high}. A null ends at the highest. */
  private static String search(ZCurve curve, int key, String boundaries, int low, int high) {
    if (low == high) {
      return Long.toString(curve.spread(key, low));
    }
    int middle = (low + high) >>> 1;
    return "CASE WHEN %s < getvariable('%s')[%d] THEN %s ELSE %s END"
        .formatted(
            SortedQuery.keyName(key),
            boundaries,
            middle + 1,
            search(curve, key, boundaries, low, middle),
            search(curve, key, boundaries, middle + 1, high));
  }
}
