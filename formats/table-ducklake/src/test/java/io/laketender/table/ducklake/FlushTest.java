package io.laketender.table.ducklake;

import static io.laketender.table.ducklake.Tender.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.StatisticsAudit;
import io.laketender.testsupport.ducklake.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Inlined values reach Parquet unchanged from every catalog's way of storing them, or not at all.
 */
class FlushTest {
  @TempDir Path directory;

  /** A DuckLake type, a value as DuckDB spells it, and how SQLite and PostgreSQL hold it. */
  private record Value(
      String type, String text, String sqlite, String postgresType, String postgres) {
    static Value asText(String type, String text, String postgresType) {
      return new Value(type, text, "'" + text + "'", postgresType, "'" + text + "'");
    }
  }

  private static final List<String> UNUSUAL_SETTINGS =
      List.of(
          "extra_float_digits = 0",
          "IntervalStyle = iso_8601",
          "bytea_output = escape",
          "TimeZone = 'Asia/Kathmandu'");

  private static final List<Value> VALUES =
      List.of(
          new Value("boolean", "true", "1", "BOOLEAN", "true"),
          new Value(
              "int64",
              "-9223372036854775807",
              "-9223372036854775807",
              "BIGINT",
              "-9223372036854775807"),
          Value.asText("uint64", "18446744073709551615", "VARCHAR"),
          Value.asText("float32", "-1.5e-07", "REAL"),
          Value.asText("float64", "0.30000000000000004", "DOUBLE PRECISION"),
          Value.asText("float64", "-inf", "DOUBLE PRECISION"),
          Value.asText("float64", "nan", "DOUBLE PRECISION"),
          Value.asText(
              "decimal(38,10)", "1234567890123456789012345678.0000000001", "DECIMAL(38,10)"),
          Value.asText("date", "0044-03-15 (BC)", "VARCHAR"),
          Value.asText("time", "23:59:59.999999", "TIME"),
          Value.asText("timetz", "10:00:00+00", "TIMETZ"),
          Value.asText("timestamp_ns", "2024-01-01 10:00:00.123456789", "VARCHAR"),
          new Value(
              "timestamptz",
              "2024-01-01 08:00:00+00",
              "'2024-01-01 10:00:00+02'",
              "VARCHAR",
              "'2024-01-01 10:00:00+02'"),
          new Value(
              "interval",
              "1 year 2 months 3 days 04:05:06.007",
              "'14 months 3 days 14706007000 microseconds'",
              "INTERVAL",
              "'14 months 3 days 4 hours 5 minutes 6.007 seconds'"),
          Value.asText("uuid", "01234567-89ab-cdef-0123-456789abcdef", "UUID"),
          new Value(
              "varchar", "é\0\\x41", "'é' || char(0) || '\\x41'", "BYTEA", "'\\xc3a9005c783431'"),
          new Value("varchar", "", "''", "BYTEA", "''"),
          new Value("blob", "\\x00\\xFF\\x5C", "x'00ff5c'", "BYTEA", "'\\x00ff5c'"),
          new Value("blob", "", "x''", "BYTEA", "''"),
          Value.asText("json", "{\"a\": 1}", "BYTEA"));

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRES"})
  void everyScalarTypeSurvives(CatalogKind kind) {
    try (Client client = Client.onNewLake(kind, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = tableOf(client, VALUES);
      String database = client.lake().jdbcUrl().replaceAll(".*/|\\?.*", "");
      if (kind == CatalogKind.POSTGRES) {
        UNUSUAL_SETTINGS.forEach(
            setting -> client.lake().execute("ALTER DATABASE " + database + " SET " + setting));
      }

      assertThat(rows(tender.lake().flushInlinedData(Options.none())))
          .containsExactly(new DuckLake.FlushedRows("main", "typed", 1));

      if (kind == CatalogKind.POSTGRES) {
        client.lake().execute("ALTER DATABASE " + database + " RESET ALL");
      }
      var view = new History.View(client.latestSnapshot(), table);
      assertThat(LakeReader.history(client.lake()).rows().get(view).lines())
          .singleElement()
          .asString()
          .endsWith("|v|" + VALUES.stream().map(Value::text).collect(joining("|")));
      assertThat(StatisticsAudit.faults(client.lake())).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "int128, 9007199254740993, VARCHAR",
    "interval, 00:00:00.000001, INTERVAL",
    "timetz, 10:00:00+02, TIMETZ"
  })
  void aValueThatParquetWouldChangeStaysInlinedAndIsReported(
      String type, String text, String postgresType) {
    try (Client client = Client.onNewLake(CatalogKind.POSTGRES, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = tableOf(client, List.of(Value.asText(type, text, postgresType)));
      client.insertInlined(client.createTable("plain"), 2).commit();

      DuckLakeResult<DuckLake.FlushedRows> result = tender.lake().flushInlinedData(Options.none());

      assertThat(rows(result)).containsExactly(new DuckLake.FlushedRows("main", "plain", 2));
      assertThat(result.notes())
          .singleElement()
          .asString()
          .contains("main.typed: not flushed", "c0");
      assertThat(client.number("SELECT count(*) FROM ducklake_inlined_data_" + table + "_0"))
          .isOne();
    }
  }

  @Test
  void anInlinedTableWithAColumnThatItsSchemaLacksIsLeftAlone() {
    try (Client client = Client.onNewLake(CatalogKind.SQLITE, directory);
        Tender tender = Tender.on(client.lake())) {
      long table = tableOf(client, List.of());
      client
          .lake()
          .execute("ALTER TABLE ducklake_inlined_data_" + table + "_0 ADD COLUMN extra VARCHAR");

      DuckLakeResult<DuckLake.FlushedRows> result = tender.lake().flushInlinedData(Options.none());

      assertThat(rows(result)).isEmpty();
      assertThat(result.notes()).singleElement().asString().contains("does not have the columns");
    }
  }

  @Test
  void versionZeroPointFourKeepsItsInlinedTablesAndItsSchemaVersion() {
    LakeCase lakeCase = LakeCase.named("flush_schema_evolution");
    try (TestLake lake = lakeCase.load(CatalogKind.SQLITE, directory)) {
      lake.execute("UPDATE ducklake_metadata SET value = '0.4' WHERE key = 'version'");
      String state =
          "SELECT max(schema_version), (SELECT count(*) FROM ducklake_inlined_data_tables)"
              + " FROM ducklake_snapshot";
      var before = lake.query(state);

      assertThat(CaseRunner.run(lakeCase, lake).get(0)).isNotEmpty();

      assertThat(lake.query(state)).isEqualTo(before);
      FixtureCasesTest.assertHistoryKept(lakeCase, LakeReader.history(lake));
    }
  }

  /** A table with one inlined row, which has a further column for each of these values. */
  private static long tableOf(Client client, List<Value> values) {
    long table = client.createTable("typed");
    client.insertInlined(table, 1).commit();
    boolean postgres = client.lake().kind() == CatalogKind.POSTGRES;
    for (int index = 0; index < values.size(); index++) {
      Value value = values.get(index);
      client
          .lake()
          .execute(
              """
              INSERT INTO ducklake_column (column_id, column_order, begin_snapshot, table_id, column_name, column_type)
                SELECT 3 + %2$d, 3 + %2$d, begin_snapshot, %1$d, 'c%2$d', '%3$s' FROM ducklake_table WHERE table_id = %1$d;
              ALTER TABLE ducklake_inlined_data_%1$d_0 ADD COLUMN c%2$d %4$s;
              UPDATE ducklake_inlined_data_%1$d_0 SET c%2$d = %5$s\
              """
                  .formatted(
                      table,
                      index,
                      value.type(),
                      postgres ? value.postgresType() : "BLOB",
                      postgres ? value.postgres() : value.sqlite()));
    }
    return table;
  }
}
