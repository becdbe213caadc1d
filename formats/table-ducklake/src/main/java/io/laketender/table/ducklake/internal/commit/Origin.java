package io.laketender.table.ducklake.internal.commit;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteTask;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.LakeTable;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.job.Job;
import io.laketender.table.ducklake.internal.job.Payloads;

/** Tells whether a task that comes from elsewhere was planned on this lake. */
public record Origin(Lake lake, String tableName, Job.Table planned) {
  /** For executing, which writes only where the task says and so may run in any directory. */
  public static void require(Lake lake, RewriteTask task, Options options) {
    Origin origin = new Origin(lake, task.table(), Payloads.job(task).table());
    lake.read(
        options,
        session ->
            options.get(DuckLakeOptions.DATA_PATH).isEmpty()
                    && DataPath.dependsOnCaller(session.settings().dataPath())
                ? origin.requireTableIn(session)
                : origin.requireIn(session));
  }

  /** The planned table. A copy of the lake has it too, but in another folder. */
  LakeTable requireIn(Session session) {
    LakeTable table = requireTableIn(session);
    if (!session.dataPath().resolve(table.folder()).equals(planned.folder())) {
      throw elsewhere();
    }
    return table;
  }

  LaketenderException foreign(String reason) {
    return new LaketenderException(
        "%s: the task does not belong to %s, since %s; name the lake that was planned, or plan again"
            .formatted(tableName, lake.name(), reason));
  }

  private LakeTable requireTableIn(Session session) {
    LakeTable table = LakeTable.byId(LakeTable.all(session.sql())).get(planned.id());
    if (table == null) {
      throw foreign("the lake no longer has that table, or never had it");
    }
    if (!table.uuid().equals(planned.uuid())) {
      throw elsewhere();
    }
    return table;
  }

  private LaketenderException elsewhere() {
    return foreign("it was planned on another lake or data path, at " + planned.folder());
  }
}
