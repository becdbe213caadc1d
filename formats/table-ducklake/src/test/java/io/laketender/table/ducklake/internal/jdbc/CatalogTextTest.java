package io.laketender.table.ducklake.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.StoredPath;
import io.laketender.table.ducklake.internal.catalog.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The texts that catalogs and their users write. */
class CatalogTextTest {
  @Test
  void aLakesNameShowsNoCredential() {
    assertThat(
            CatalogAddress.connector(
                    "ducklake:postgres:dbname=lake password=hunter2 sslpassword=hunter2", Map.of())
                .name())
        .isEqualTo("ducklake:postgres:dbname=lake host=localhost port=5432");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2025-05-27 13:00:00.5+02",
        "2025-05-27 16:30:00.5+05:30",
        "2025-05-27T11:00:00.5Z",
        "2025-05-27 11:00:00.5"
      })
  void aMomentIsReadInAnyZone(String text) {
    assertThat(Moments.format(Moments.parse(text))).isEqualTo("2025-05-27 11:00:00.5+00");
  }

  @ParameterizedTest
  @CsvSource({"main, t", "a.b, c.d", "\"q\", x\"\"y"})
  void aTableNameReadsBackFromItsText(String schema, String table) {
    TableName name = new TableName(List.of(schema, table));
    assertThat(TableName.parse(name.toString())).contains(name);
  }

  @ParameterizedTest
  @CsvSource({
    "s3://bucket/lake/, main/t/, true, s3://bucket/lake/main/t/a=%2F/f",
    "gcs://bucket/, '', true, gs://bucket/a=%2F/f",
    "file:///lake/, t/, true, /lake/t/a=%2F/f",
    "/lake/, s3://other/t/, false, s3://other/t/a=%2F/f"
  })
  void pathsAreJoinedAsTextAndNeverUnescaped(
      String dataPath, String folder, boolean relative, String expected) {
    StoredPath file = new StoredPath("a=%2F/f", true).under(new StoredPath(folder, relative));
    assertThat(DataPath.stored(dataPath).resolve(file)).hasToString(expected);
  }
}
