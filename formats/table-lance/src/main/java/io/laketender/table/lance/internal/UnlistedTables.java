package io.laketender.table.lance.internal;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import io.laketender.table.lance.internal.compaction.LanceFileFormat;
import java.time.Instant;
import java.util.List;

/**
 * Stands for the tables of a folder's namespaces when their list cannot be read. Every call fails,
 * so that the run says so, while the folder's other tables are still maintained.
 */
record UnlistedTables(Location list, LaketenderException cause) implements ManifestStore {
  @Override
  public String name() {
    return list.toString();
  }

  @Override
  public List<String> tables(Options options) {
    throw failure();
  }

  @Override
  public Snapshot snapshot(String table, Options options) {
    throw failure();
  }

  @Override
  public FileFormat fileFormat() {
    return new LanceFileFormat();
  }

  @Override
  public void checkOwns(RewriteTask task, Options options) {
    throw failure();
  }

  @Override
  public boolean deletesReplacedFilesAtOnce(Options options) {
    throw failure();
  }

  @Override
  public List<CommitOutcome> commit(
      List<RewriteResult> results, Options options, Runnable checkpoint) {
    throw failure();
  }

  @Override
  public History history(Options options, Instant now) {
    throw failure();
  }

  private LaketenderException failure() {
    return new LaketenderException(
        "the tables that %s lists were passed over: %s".formatted(list, cause.getMessage()), cause);
  }
}
