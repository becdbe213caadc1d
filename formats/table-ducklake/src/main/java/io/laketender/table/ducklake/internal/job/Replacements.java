package io.laketender.table.ducklake.internal.job;

import io.laketender.core.plan.RewriteTask;
import io.laketender.format.parquet.internal.model.Rewrite;
import io.laketender.table.ducklake.internal.catalog.LiveFile;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What planned tasks will take out of the catalog, for the forecast of a dry run. */
public record Replacements(Set<Long> removedFileIds, Set<Long> endedFileIds) {
  public static final Replacements NONE = new Replacements(Set.of(), Set.of());

  /** Data files and delete files take their ids from one counter, so one set holds both. */
  public static Replacements of(List<RewriteTask> planned) {
    Set<Long> removed = new HashSet<>();
    Set<Long> ended = new HashSet<>();
    for (RewriteTask task : planned) {
      Job job = Payloads.job(task);
      if (job instanceof FileJob files) {
        for (LiveFile.Witness source : files.sources()) {
          Set<Long> fate = files.rewrite().kind() == Rewrite.Kind.MERGE ? removed : ended;
          fate.add(source.dataFileId());
          fate.addAll(source.deleteFileIds());
        }
      } else if (job instanceof DeleteFlushJob flush) {
        removed.addAll(flush.source().deleteFileIds());
      }
    }
    return new Replacements(removed, ended);
  }
}
