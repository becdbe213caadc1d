package io.laketender.index.lance.internal;

import io.laketender.core.option.Options;
import io.laketender.core.report.IndexReport;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.fold.Folding;
import io.laketender.index.lance.internal.fold.IndexSettings;
import io.laketender.index.lance.internal.remap.CatchUp;
import io.laketender.index.lance.internal.remap.RewriteRemap;
import io.laketender.index.lance.internal.remap.Segments;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.index.RemapSettings;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Maintains the indexes of Lance tables. */
public final class LanceIndexMaintainer implements IndexMaintainer {
  @Override
  public Optional<String> obstacle(
      IndexSegment segment, TableIndexes indexes, Environment environment) {
    return new Segments(environment, indexes).obstacleTo(segment);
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
