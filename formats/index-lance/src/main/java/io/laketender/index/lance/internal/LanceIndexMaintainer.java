package io.laketender.index.lance.internal;

import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.fold.Folding;
import io.laketender.index.lance.internal.fold.IndexSettings;
import io.laketender.index.lance.internal.remap.CatchUp;
import io.laketender.index.lance.internal.remap.RewriteRemap;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.RemapSettings;
import java.util.ArrayList;
import java.util.List;

/** Maintains the indexes of Lance tables. */
public final class LanceIndexMaintainer implements IndexMaintainer {
  @Override
  public Obstacles obstacles(Environment environment, Options options) {
    IndexSettings.requireConsistent(options);
    return new CompactionObstacles(environment, options);
  }

  @Override
  public Remap startRemap(Environment environment, boolean defer, RemapSettings settings) {
    return new RewriteRemap(environment, defer, settings);
  }

  @Override
  public List<IndexReport.Index> update(IndexedTable table, Options options) {
    IndexSettings.requireConsistent(options);
    List<IndexReport.Index> actions = new ArrayList<>(new CatchUp(table, options).run());
    actions.addAll(new Folding(table, options).run());
    return actions;
  }
}
