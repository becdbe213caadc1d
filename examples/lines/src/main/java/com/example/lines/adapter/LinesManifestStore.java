package com.example.lines.adapter;

import com.example.lines.DataFile;
import com.example.lines.LinesTable;
import com.example.lines.Manifest;
import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.CommitOutcome.Committed;
import io.laketender.core.table.CommitOutcome.Conflicted;
import io.laketender.core.table.CommitOutcome.Unknown;
import io.laketender.core.table.History;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** One table's versions. It keeps no state, so every call sees the newest. */
record LinesManifestStore(LinesTable table) implements ManifestStore {
  @Override
  public String name() {
    return table.root().toString();
  }

  @Override
  public List<String> tables(Options options) {
    String own = table.root().name();
    return options.get(CommonOptions.TABLE).orElse(own).equals(own) ? List.of(own) : List.of();
  }

  @Override
  public Snapshot snapshot(String name, Options options) {
    return new LinesSnapshot(table.root(), table.latest(), options);
  }

  @Override
  public FileFormat fileFormat() {
    return new LinesFileFormat();
  }

  @Override
  public void checkOwns(RewriteTask task, Options options) {
    Location planned = FileList.of(task.payload()).root();
    if (!planned.equals(table.root())) {
      throw new LaketenderException(name() + ": the task is for " + planned + "; open that table");
    }
  }

  @Override
  public List<CommitOutcome> commit(
      List<RewriteResult> results, Options options, Runnable checkpoint) {
    results.forEach(result -> checkOwns(result.task(), options));
    List<Manifest> manifests = table.manifests();
    long versionBefore = last(manifests).version();
    checkpoint.run();
    try {
      while (true) {
        Manifest latest = last(manifests);
        Manifest next = latest.next(table.clock().instant());
        List<CommitOutcome> outcomes = new ArrayList<>();
        for (RewriteResult result : results) {
          List<DataFile> sources = FileList.of(result.task().payload()).files();
          DataFile output = FileList.of(result.payload()).files().get(0);
          Optional<Long> landed = firstToName(output, manifests);
          if (landed.isPresent()) {
            outcomes.add(new Committed(landed.get(), landed.get() <= versionBefore));
          } else if (next.files().containsAll(sources)) { // Equal in their deleted rows too.
            next = next.replace(sources, output);
            outcomes.add(new Committed(next.version(), false));
          } else {
            outcomes.add(new Conflicted("another writer changed its files"));
          }
        }
        if (next.files().equals(latest.files()) || table.tryCommit(next)) {
          return outcomes;
        }
        // The manifest that was in the way may be our own, if the store had to repeat the put.
        manifests = table.manifests();
      }
    } catch (LaketenderException e) {
      return Collections.nCopies(results.size(), new Unknown(e));
    }
  }

  private static Optional<Long> firstToName(DataFile file, List<Manifest> manifests) {
    return manifests.stream().filter(one -> one.names(file)).map(Manifest::version).findFirst();
  }

  private static Manifest last(List<Manifest> manifests) {
    return manifests.get(manifests.size() - 1);
  }

  @Override
  public boolean deletesReplacedFilesAtOnce(Options options) {
    return false;
  }

  @Override
  public History history(Options options, Instant now) {
    return new LinesHistory(table, table.manifests(), options);
  }
}
