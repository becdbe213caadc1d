package io.laketender.table.ducklake.internal.job;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.function.Consumer;

/** How a running job reads what its task does not hold: encryption keys and inlined rows. */
public interface JobCatalog {
  /** For a cluster's worker, which has no catalog and is given no job that needs one. */
  JobCatalog NONE =
      (table, work) -> {
        throw new LaketenderException(
            table.folder() + ": this task reads the lake's catalog; execute it on the lake itself");
      };

  /** Runs one transaction on the catalog that has this table. */
  void read(Job.Table table, Consumer<Sql> work);

  static JobCatalog of(Lake lake) {
    return (table, work) ->
        lake.read(
            table.metadataSchema() == null
                ? Options.none()
                : Options.none().with(DuckLakeOptions.METADATA_SCHEMA, table.metadataSchema()),
            session -> {
              List<String> uuids =
                  session
                      .sql()
                      .texts(
                          "SELECT CAST(table_uuid AS VARCHAR) AS value FROM {table} WHERE table_id"
                              + " = ?",
                          table.id());
              if (!uuids.contains(table.uuid())) {
                throw new LaketenderException(
                    "%s does not have the table in %s; plan again"
                        .formatted(lake.name(), table.folder()));
              }
              work.accept(session.sql());
              return session;
            });
  }
}
