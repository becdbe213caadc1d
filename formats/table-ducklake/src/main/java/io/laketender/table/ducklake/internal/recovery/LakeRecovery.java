package io.laketender.table.ducklake.internal.recovery;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.table.BackupPlan;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Verifiable;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.Session;
import io.laketender.table.ducklake.internal.catalog.TableChoice;
import io.laketender.table.ducklake.internal.commit.Commit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Backs up and repairs a lake.
 *
 * @param checks those of {@code verify}
 */
public record LakeRecovery(
    Lake lake, BiFunction<Session, Options, List<Verifiable.FileCheck>> checks)
    implements Recovery {
  @Override
  public BackupPlan planBackup(Location destination, Options options) {
    if (!TableChoice.isWholeLake(options)) {
      throw new InvalidOptionException(
          "a lake is backed up whole, with its catalog; leave table out");
    }
    return LakeBackup.plan(lake, destination, options, checks);
  }

  @Override
  public RepairPlan planRepair(Location backup, Options options) {
    Map<Location, Copy> files = new LinkedHashMap<>();
    lake.read(
            options,
            session -> new BackupLayout(session, backup).copies(checks.apply(session, options)))
        .forEach(copy -> files.putIfAbsent(copy.source(), copy));
    return new RepairPlan(List.copyOf(files.values()), List.of());
  }

  @Override
  public List<Verifiable.FileCheck> latestFileChecks(Options options) {
    return lake.read(
        options,
        session -> {
          Set<Location> live = new FileDrop(session, options).liveFiles();
          return checks.apply(session, options).stream()
              .filter(check -> live.contains(check.location()))
              .toList();
        });
  }

  @Override
  public Dropped drop(Set<Location> damaged, Options options) {
    Commit.requireAllowed(lake, lake.read(options, Session::settings), options);
    return options.isOn(CommonOptions.DRY_RUN)
        ? new Dropped(
            lake.read(options, session -> new FileDrop(session, options).losses(damaged)),
            List.of())
        : lake.write(
            options, session -> new FileDrop(session, options).commit(damaged, lake.now()));
  }
}
