package io.laketender.testsupport.ducklake;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A lake before and after the DuckLake extension maintained it, and what the extension read. */
public final class LakeCase {
  /** A maintenance call, and the rows that the extension returned, in no significant order. */
  public record Call(String sql, List<String> columns, List<List<@Nullable String>> rows) {}

  private final String name;
  private final JsonNode expected;

  private LakeCase(String name, JsonNode expected) {
    this.name = name;
    this.expected = expected;
  }

  public static List<LakeCase> all() {
    return Archive.caseNames().stream().map(LakeCase::named).toList();
  }

  /** The cases that {@link LakeReader} can read. */
  public static List<LakeCase> unencrypted() {
    return all().stream().filter(lakeCase -> !lakeCase.name.equals("encrypted")).toList();
  }

  public static LakeCase named(String name) {
    String json =
        Archive.text(name + "/expected.json")
            .orElseThrow(() -> new IllegalArgumentException("no case is named " + name));
    try {
      return new LakeCase(name, new ObjectMapper().readTree(json));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String name() {
    return name;
  }

  public List<Call> calls() {
    return expected
        .get("calls")
        .valueStream()
        .map(
            call ->
                new Call(
                    call.get("sql").asText(),
                    names(call.path("columns")),
                    call.path("rows").valueStream().map(LakeCase::values).toList()))
        .toList();
  }

  /** What the extension read before the calls. */
  public History before() {
    return history(expected.get("before"));
  }

  /** What the extension read after its own calls; damaged, in the {@code hazard_*} cases. */
  public History after() {
    return history(expected.get("after"));
  }

  /** By table id, the feed over all snapshots that the extension read before the calls. */
  public Map<Long, RowSet> wholeFeedsBefore() {
    return wholeFeeds(expected.get("before"));
  }

  public Map<Long, RowSet> wholeFeedsAfter() {
    return wholeFeeds(expected.get("after"));
  }

  public boolean supports(CatalogKind kind) {
    return kind == CatalogKind.DUCKDB || dump(kind).isPresent();
  }

  /**
   * Copies the lake as it was before the calls, with the catalog's relative paths made absolute.
   */
  public TestLake load(CatalogKind kind, Path directory) {
    TestLake lake = loadVerbatim(kind, directory);
    lake.anchorPaths();
    return lake;
  }

  /** Like {@link #load}, but the paths stay relative to {@code directory}. */
  public TestLake loadVerbatim(CatalogKind kind, Path directory) {
    Archive.copy(name + "/before", directory);
    return switch (kind) {
      case DUCKDB -> TestLake.onDuckDb(directory);
      case SQLITE -> TestLake.onSqlite(directory, dump(kind).orElseThrow());
      case POSTGRES -> TestLake.onPostgres(directory, dump(kind).orElseThrow());
    };
  }

  /** Copies the lake as the extension left it, on a DuckDB file and with relative paths. */
  public TestLake loadAfter(Path directory) {
    Archive.copy(name + "/after", directory);
    return TestLake.onDuckDb(directory);
  }

  @Override
  public String toString() {
    return name;
  }

  private Optional<String> dump(CatalogKind kind) {
    return Archive.text(name + "/before." + kind.name().toLowerCase(Locale.ROOT) + ".sql");
  }

  private History history(JsonNode stage) {
    Map<History.View, RowSet> rows = new HashMap<>();
    Map<History.View, RowSet> changes = new HashMap<>();
    for (JsonNode snapshot : stage.get("snapshots")) {
      for (var table : snapshot.get("tables").properties()) {
        var view =
            new History.View(snapshot.get("snapshot_id").asLong(), Long.parseLong(table.getKey()));
        rows.put(view, rowSet(table.getValue().get("rows")));
        changes.put(view, rowSet(table.getValue().get("changes")));
      }
    }
    return new History(rows, changes);
  }

  private Map<Long, RowSet> wholeFeeds(JsonNode stage) {
    Map<Long, RowSet> feeds = new TreeMap<>();
    for (var table : stage.get("whole_change_feed").properties()) {
      feeds.put(Long.parseLong(table.getKey()), rowSet(table.getValue().get("changes")));
    }
    return feeds;
  }

  private RowSet rowSet(JsonNode key) {
    if (key.has("error")) {
      return RowSet.UNREADABLE;
    }
    JsonNode set = expected.get("row_sets").get(key.asText());
    List<String> lines =
        set.path("rows")
            .valueStream()
            .map(
                row ->
                    row.valueStream()
                        .map(value -> value.isNull() ? "\\N" : value.asText())
                        .collect(joining("|")))
            .toList();
    return new RowSet(
        names(set.get("columns")), set.get("count").asLong(), set.get("md5").asText(), lines);
  }

  private static List<String> names(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static List<@Nullable String> values(JsonNode array) {
    List<@Nullable String> values = new ArrayList<>();
    array.forEach(value -> values.add(value.textValue()));
    return values;
  }
}
