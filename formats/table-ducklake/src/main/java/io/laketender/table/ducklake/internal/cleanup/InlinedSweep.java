package io.laketender.table.ducklake.internal.cleanup;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.table.ducklake.internal.catalog.InlinedTable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.RetiredTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.SnapshotRow;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes the inlined rows, and the tables of them, that no snapshot needs any more. */
record InlinedSweep(Lake lake, Options options) {
  private static final Logger LOG = LoggerFactory.getLogger(InlinedSweep.class);

  void run() {
    for (long tableId : lake.read(options, InlinedSweep::tablesToTidy)) {
      lake.write(options, session -> tidy(session, tableId));
    }
    lake.read(options, this::due).forEach(this::drop);
  }

  private static List<Long> tablesToTidy(Session session) {
    Sql sql = session.sql();
    return sql.numbers("SELECT DISTINCT table_id AS value FROM {inlined_data_tables}").stream()
        .filter(
            id ->
                InlinedTable.of(sql, id).stream().anyMatch(table -> table.hasDeadRows(sql))
                    || !RetiredTable.candidates(session, id).isEmpty())
        .toList();
  }

  private boolean tidy(Session session, long tableId) {
    Sql sql = session.sql();
    InlinedTable.of(sql, tableId).forEach(table -> table.deleteDeadRows(sql));
    return RetiredTable.retireEmptied(
        session, tableId, SnapshotRow.latest(sql).schemaVersion(), lake.now());
  }

  private List<RetiredTable> due(Session session) {
    long oldest = session.sql().number("SELECT min(schema_version) AS value FROM {snapshot}");
    return RetiredTable.all(session.settings()).stream()
        .filter(table -> table.isDue(oldest, lake.now()))
        .toList();
  }

  /** A drop waits for every open reader of the table, so no writer may be waiting for the drop. */
  private void drop(RetiredTable table) {
    try {
      lake.changeAside(options, table::drop);
    } catch (LaketenderException e) {
      LOG.warn("{} is left for the next expiry to drop: {}", table.name(), e.getMessage());
    }
  }
}
