package io.laketender.testsupport.ducklake;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a catalog of version 1.0 the layout that DuckLake specifies for 1.1. */
public final class Migration {
  private Migration() {}

  public static TestLake toVersion11(TestLake lake) {
    String flag = lake.kind() == CatalogKind.SQLITE ? "BIGINT" : "BOOLEAN";
    StringBuilder sql =
        new StringBuilder(
            """
            BEGIN;
            UPDATE ducklake_metadata SET value = '1.1' WHERE key = 'version';
            ALTER TABLE ducklake_schema ADD parent_schema_id BIGINT;
            ALTER TABLE ducklake_data_file ADD row_group_count BIGINT;
            ALTER TABLE ducklake_delete_file ADD row_group_count BIGINT;
            ALTER TABLE ducklake_file_column_stats ADD min_is_exact %1$s;
            ALTER TABLE ducklake_file_column_stats ADD max_is_exact %1$s;
            ALTER TABLE ducklake_table_column_stats ADD min_is_exact %1$s;
            ALTER TABLE ducklake_table_column_stats ADD max_is_exact %1$s;
            CREATE TABLE ducklake_view_column_tag (
              view_id BIGINT, column_name VARCHAR, begin_snapshot BIGINT, end_snapshot BIGINT, key VARCHAR, value VARCHAR);
            """
                .formatted(flag));
    for (List<@Nullable String> table :
        lake.query("SELECT table_name FROM ducklake_inlined_data_tables")) {
      for (String column : Catalog.BOOKKEEPING) {
        sql.append(
            "ALTER TABLE %s RENAME COLUMN %s TO _ducklake_%2$s;"
                .formatted(requireNonNull(table.get(0)), column));
      }
    }
    lake.execute(sql.append("COMMIT").toString());
    return lake;
  }
}
