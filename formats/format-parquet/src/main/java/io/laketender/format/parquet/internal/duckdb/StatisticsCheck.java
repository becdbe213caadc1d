package io.laketender.format.parquet.internal.duckdb;

import static java.util.stream.Collectors.joining;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.model.ClaimedStatistics;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for statistics that would make a query skip rows of a file. Bounds that are too wide are
 * harmless. Fields within structs, lists and maps are not looked at.
 */
public final class StatisticsCheck {
  private static final Set<ScalarType> UNORDERED = Set.of(ScalarType.VARIANT, ScalarType.GEOMETRY);

  /** SQL that is true of a row which contradicts the claim. */
  private record Contradiction(Column column, String claim, String condition) {}

  private final List<Contradiction> contradictions = new ArrayList<>();

  public StatisticsCheck(List<Column> columns, List<ClaimedStatistics> claims) {
    for (ClaimedStatistics claim : claims) {
      columns.stream()
          .filter(column -> column.id() == claim.columnId() && isComparable(column))
          .forEach(column -> add(column, claim));
    }
  }

  public boolean isEmpty() {
    return contradictions.isEmpty();
  }

  /** Throws at the first claim that one of the {@code rows}, a {@link SourceScan}, contradicts. */
  public void run(Workspace workspace, String rows, Location file) {
    String found =
        contradictions.stream()
            .map(each -> "bool_or(" + each.condition() + ")")
            .collect(joining(", "));
    int number =
        workspace
            .query(
                "SELECT coalesce(list_position([%s], true), 0) FROM %s".formatted(found, rows),
                row -> row.getInt(1))
            .get(0);
    if (number > 0) {
      Contradiction first = contradictions.get(number - 1);
      throw new LaketenderException(
          "%s: the catalog wrongly says that its column %s has %s, so queries can miss rows; correct or delete that row of ducklake_file_column_stats"
              .formatted(file, first.column().name(), first.claim()));
    }
  }

  private static boolean isComparable(Column column) {
    return column.children().isEmpty()
        && !ScalarType.of(column).isLossy()
        && !UNORDERED.contains(ScalarType.of(column));
  }

  private void add(Column column, ClaimedStatistics claim) {
    String value = Sql.working(column);
    if (Objects.equals(claim.valueCount(), 0L)) {
      contradictions.add(new Contradiction(column, "only nulls", value + " IS NOT NULL"));
    }
    if (Objects.equals(claim.nullCount(), 0L)) {
      contradictions.add(new Contradiction(column, "no null", value + " IS NULL"));
    }
    addBound(column, "nothing below ", "<", claim.min());
    addBound(column, "nothing above ", ">", claim.max());
  }

  private void addBound(Column column, String claim, String beyond, @Nullable String bound) {
    if (bound == null) {
      return;
    }
    String template =
        switch (ScalarType.of(column)) {
          // Bounds leave NaN out, and a float that was promoted since keeps a float's bounds.
          case FLOAT32, FLOAT64 ->
              "NOT isnan(%1$s) AND TRY_CAST(%1$s AS FLOAT) %2$s TRY_CAST(%3$s AS FLOAT)";
          case BLOB -> "hex(%1$s) %2$s %3$s";
          case VARCHAR, JSON -> "%1$s::VARCHAR %2$s %3$s";
          default -> "%1$s %2$s TRY_CAST(%3$s AS %4$s)";
        };
    contradictions.add(
        new Contradiction(
            column,
            claim + Sql.literal(bound.lines().findFirst().orElse("")),
            template.formatted(Sql.working(column), beyond, Sql.literal(bound), Sql.type(column))));
  }
}
