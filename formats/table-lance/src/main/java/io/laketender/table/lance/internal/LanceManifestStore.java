package io.laketender.table.lance.internal;

import static java.util.stream.Collectors.toMap;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.report.ConfigReport;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.report.IndexReport;
import io.laketender.core.storage.Location;
import io.laketender.core.table.AutoCleaning;
import io.laketender.core.table.CommitOutcome;
import io.laketender.core.table.Configurable;
import io.laketender.core.table.Environment;
import io.laketender.core.table.History;
import io.laketender.core.table.Indexable;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.Purgeable;
import io.laketender.core.table.Recoverable;
import io.laketender.core.table.Recovery;
import io.laketender.core.table.Restorable;
import io.laketender.core.table.Snapshot;
import io.laketender.core.table.Verifiable;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.index.IndexedTable;
import io.laketender.table.lance.internal.cleanup.CleanupSettings;
import io.laketender.table.lance.internal.cleanup.Clones;
import io.laketender.table.lance.internal.cleanup.LanceHistory;
import io.laketender.table.lance.internal.cleanup.LancePurge;
import io.laketender.table.lance.internal.compaction.LanceFileFormat;
import io.laketender.table.lance.internal.compaction.LanceSnapshot;
import io.laketender.table.lance.internal.compaction.Payloads;
import io.laketender.table.lance.internal.compaction.RewriteCommit;
import io.laketender.table.lance.internal.compaction.TableOrder;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.recovery.FileChecks;
import io.laketender.table.lance.internal.recovery.LanceRecovery;
import io.laketender.table.lance.internal.recovery.RestoreCommit;
import io.laketender.table.lance.internal.recovery.VersionLog;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Lance dataset. Its {@code branch} option chooses which of its histories a call is about. */
final class LanceManifestStore
    implements ManifestStore,
        AutoCleaning,
        Configurable,
        Indexable,
        Verifiable,
        Recoverable,
        Restorable,
        Purgeable {
  private final Environment environment;
  private final IndexMaintainer maintainer;
  private final Clones clones;
  private final String tableName;
  private final TableFolder opened;
  // Empty if the user named this table, rather than a folder that holds it.
  private final Optional<LanceRecovery.Listed> listed;
  private final FileFormat fileFormat = new LanceFileFormat();
  // The batches of one plan are committed one by one, and each looks at the versions since the
  // plan.
  private @Nullable VersionsSincePlan sincePlan;

  private record VersionsSincePlan(TableFolder table, long planned, ManifestCache versions) {}

  LanceManifestStore(
      Environment environment,
      IndexMaintainer maintainer,
      Clones clones,
      String tableName,
      TableFolder opened,
      Optional<LanceRecovery.Listed> listed) {
    this.environment = environment;
    this.maintainer = maintainer;
    this.clones = clones;
    this.tableName = tableName;
    this.opened = opened;
    this.listed = listed;
  }

  @Override
  public String name() {
    return opened.toString();
  }

  @Override
  public List<String> tables(Options options) {
    boolean chosen =
        options
            .get(CommonOptions.TABLE)
            .map(name -> name.equals(tableName) || name.equals(opened.location().name()))
            .orElse(true);
    RowOrder.in(options)
        .filter(order -> chosen)
        .ifPresent(order -> TableOrder.keysOf(head(options), order));
    return chosen ? List.of(tableName) : List.of();
  }

  @Override
  public Snapshot snapshot(String table, Options options) {
    return new LanceSnapshot(environment, maintainer, head(options), options, isNamed(options));
  }

  @Override
  public FileFormat fileFormat() {
    return fileFormat;
  }

  @Override
  public void checkOwns(RewriteTask task, Options options) {
    Location planned =
        environment.store().canonical(Location.parse(Payloads.inputOf(task).getFolder()));
    if (!planned.equals(opened.root()) && !planned.isWithin(opened.branchTree())) {
      throw new LaketenderException(
          "a task for %s cannot be executed on %s; name the table that was planned"
              .formatted(planned, opened));
    }
  }

  @Override
  public boolean deletesReplacedFilesAtOnce(Options options) {
    return false;
  }

  @Override
  public synchronized List<CommitOutcome> commit(
      List<RewriteResult> results, Options options, Runnable checkpoint) {
    TableFolder table = folder(options);
    long planned = results.stream().mapToLong(each -> each.task().readVersion()).min().orElse(0);
    if (sincePlan == null || sincePlan.planned != planned || !sincePlan.table.equals(table)) {
      ManifestCache versions = new ManifestCache(environment.store(), environment.io());
      sincePlan = new VersionsSincePlan(table, planned, versions);
    }
    return new RewriteCommit(
            environment, maintainer, table, results, options, checkpoint, sincePlan.versions)
        .run();
  }

  @Override
  public Outcome updateIndexes(Options options) {
    TableHead head = head(options);
    IndexedTable table = new IndexedTable(environment, head.listing().table());
    if (listed.isEmpty()) {
      options.get(LanceOptions.INDEX_NAMES).ifPresent(table::requireIndexes);
    }
    List<IndexReport.Index> indexes =
        isLeftAlone(new TableConfig(head.file().config()), options)
                || head.file().indexSegments().isEmpty()
            ? List.of()
            : KnownFeatures.rewriteObstacle(head.manifest())
                .map(obstacle -> allSkipped(table, obstacle))
                .orElseGet(() -> maintainer.update(table, options));
    long version = table.committedVersions().stream().reduce(head.version(), Math::max);
    return new Outcome(
        new IndexReport.Table(tableName, version, indexes), table.committedVersions());
  }

  @Override
  public Options forRepeatedUpdate(Options options) {
    return options.without(LanceOptions.RETRAIN).without(LanceOptions.INDEX_PARTITIONS);
  }

  @Override
  public History history(Options options, Instant now) {
    TableConfig config = storedConfig(options);
    TableConfig main =
        folder(options).isMain()
            ? config
            : new TableConfig(configOf(TableFolder.main(opened.root())));
    CleanupSettings settings =
        isLeftAlone(config, options)
            ? CleanupSettings.PAUSED
            : CleanupSettings.of(options, config, main);
    return new LanceHistory(environment, folder(options), settings, clones);
  }

  @Override
  public Optional<Options> autoCleanup(Set<Long> committedVersions, Options options) {
    return storedConfig(options).isCleanupDue(committedVersions)
        ? Optional.of(onBranch(folder(options).branch()))
        : Optional.empty();
  }

  @Override
  public Map<String, Options> cleanupsBefore(Options options) {
    Map<String, Options> cleanups = new LinkedHashMap<>();
    if (CleanupSettings.hasOwnRetention(options)) {
      return cleanups;
    }
    List<Refs.Ref> branches =
        Refs.readBranches(environment.store(), environment.io(), opened.root());
    if (branches.isEmpty()
        || isLeftAlone(storedConfig(options), options)
        || !storedConfig(options).get(TableConfig.REFERENCED_BRANCH).orElse(false)) {
      return cleanups;
    }
    for (String branch : Refs.descendants(branches, folder(options).branch())) {
      if (storedConfig(onBranch(branch)).hasRetention()) {
        cleanups.put(new TableFolder(opened.root(), branch).toString(), onBranch(branch));
      }
    }
    return cleanups;
  }

  @Override
  public List<ConfigReport.Entry> config(Options options) {
    return entries(configOf(options));
  }

  @Override
  public Map<String, Set<Option<?>>> storedOptions(Options options) {
    return Map.of(tableName, storedConfig(options).storedOptions());
  }

  @Override
  public Update updateConfig(Map<String, String> set, Set<String> unset, Options options) {
    ConfigCommit.Result result = new ConfigCommit(environment, folder(options), set, unset).run();
    return new Update(entries(result.config()), result.committedVersions());
  }

  @Override
  public List<String> warningsAbout(List<ConfigReport.Entry> entries) {
    TableConfig config =
        new TableConfig(
            entries.stream().collect(toMap(ConfigReport.Entry::key, ConfigReport.Entry::value)));
    return Stream.concat(config.compactionWarnings().stream(), config.cleanupWarnings().stream())
        .map(warning -> tableName + ": " + warning)
        .toList();
  }

  @Override
  public List<FileCheck> fileChecks(Options options) {
    return FileChecks.ofBranch(environment, folder(options), options.isOn(CommonOptions.FULL));
  }

  @Override
  public Recovery recovery() {
    return new LanceRecovery(environment, tableName, opened, this::folder, listed);
  }

  @Override
  public List<HistoryReport.Entry> log(Options options, RewriteContext context) {
    return new VersionLog(environment, folder(options)).entries();
  }

  @Override
  public Restore planRestore(String table, long version, Options options, RewriteContext context) {
    return new RestoreCommit(environment, folder(options), version);
  }

  @Override
  public Purge purge(Options options) {
    return new LancePurge(
        environment, folder(options), options, isLeftAlone(storedConfig(options), options));
  }

  private static List<IndexReport.Index> allSkipped(IndexedTable table, String reason) {
    return table.read().byName().entrySet().stream()
        .map(
            index ->
                new IndexReport.Index(
                    index.getKey(),
                    IndexKind.of(index.getValue().get(0)).label(),
                    IndexReport.Action.SKIPPED,
                    0,
                    reason))
        .toList();
  }

  private List<ConfigReport.Entry> entries(Map<String, String> config) {
    return config.entrySet().stream()
        .map(pair -> new ConfigReport.Entry(tableName, pair.getKey(), pair.getValue()))
        .toList();
  }

  private TableConfig storedConfig(Options options) {
    return new TableConfig(configOf(options));
  }

  private Map<String, String> configOf(Options options) {
    return configOf(folder(options));
  }

  private Map<String, String> configOf(TableFolder folder) {
    return TableHead.readAsStored(environment.store(), folder).file().config();
  }

  private boolean isNamed(Options options) {
    return listed.isEmpty() || options.get(CommonOptions.TABLE).isPresent();
  }

  private boolean isLeftAlone(TableConfig config, Options options) {
    return config.isPaused() && !isNamed(options);
  }

  private TableHead head(Options options) {
    return TableHead.read(environment.store(), folder(options));
  }

  private TableFolder folder(Options options) {
    TableFolder folder =
        new TableFolder(opened.root(), options.get(LanceOptions.BRANCH).orElse(opened.branch()));
    if (!folder.isMain() && !Refs.hasBranch(environment.store(), folder.root(), folder.branch())) {
      throw new LaketenderException(
          "%s has no branch '%s'; its branches are listed in _refs/branches"
              .formatted(folder.root(), folder.branch()));
    }
    return folder;
  }

  private static Options onBranch(String branch) {
    return Options.none().with(LanceOptions.BRANCH, branch);
  }
}
