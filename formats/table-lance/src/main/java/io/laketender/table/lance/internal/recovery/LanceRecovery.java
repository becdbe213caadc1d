package io.laketender.table.lance.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.BackupPlan;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Backs up and repairs one dataset.
 *
 * @param opened the branch that the target names
 * @param chosen the branch that a call's options choose
 * @param listed where a folder of tables has the dataset, if the target is such a folder
 */
public record LanceRecovery(
    Environment environment,
    String tableName,
    TableFolder opened,
    Function<Options, TableFolder> chosen,
    Optional<Listed> listed)
    implements Recovery {
  /** A dataset's path within a folder of tables. */
  public record Listed(Location folder, String path) {}

  @Override
  public Optional<Location> enclosingFolder() {
    return listed.map(Listed::folder);
  }

  @Override
  public Location within(Location backup) {
    return listed.map(table -> backup.resolve(table.path())).orElse(backup);
  }

  @Override
  public BackupPlan planBackup(Location destination, Options options) {
    if (!opened.isMain()) {
      throw new LaketenderException(
          "%s is a branch; back up its table %s, which takes all branches"
              .formatted(opened, opened.root()));
    }
    return new TableBackup(environment, opened.root(), destination, options);
  }

  @Override
  public RepairPlan planRepair(Location backup, Options options) {
    Refs refs = Refs.read(environment.store(), environment.io(), opened.root());
    boolean oneBranch = !opened.isMain() || options.get(LanceOptions.BRANCH).isPresent();
    Map<Location, Copy> files = new LinkedHashMap<>();
    List<Copy> metadata = new ArrayList<>();
    for (TableFolder branch :
        oneBranch ? List.of(chosen.apply(options)) : Branches.of(opened.root(), refs)) {
      RepairPlan plan =
          new BranchRepair(environment, branch, backup, refs)
              .plan(options.isOn(CommonOptions.FULL));
      plan.files().forEach(file -> files.putIfAbsent(file.source(), file));
      metadata.addAll(plan.metadata());
    }
    return new RepairPlan(List.copyOf(files.values()), metadata);
  }

  @Override
  public List<Verifiable.FileCheck> latestFileChecks(Options options) {
    TableFolder branch = chosen.apply(options);
    ManifestCache latest = new ManifestCache(environment.store(), environment.io());
    if (!latest.load(List.of(ManifestListing.of(environment.store(), branch).latest()))) {
      throw new LaketenderException(branch + " is being cleaned up; run again");
    }
    return FileChecks.ofFiles(branch, latest, options.isOn(CommonOptions.FULL));
  }

  @Override
  public Dropped drop(Set<Location> damaged, Options options) {
    return new DropCommit(environment, tableName, chosen.apply(options), damaged)
        .run(options.isOn(CommonOptions.DRY_RUN));
  }
}
