package io.laketender.table.lance.internal.compaction;

import static java.util.Objects.requireNonNull;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import io.laketender.core.plan.Payload;
import io.laketender.core.report.IndexHealth;
import io.laketender.core.table.CompactionPolicy;
import io.laketender.core.table.Environment;
import io.laketender.core.table.IndexedSnapshot;
import io.laketender.core.table.OrderedSnapshot;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.table.lance.CompactionMode;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.Writers;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.RewriteInput;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The newest version of a table, as a compaction with certain options sees it. */
public final class LanceSnapshot implements IndexedSnapshot, OrderedSnapshot {
  private final TableHead head;
  private final CompactionSettings settings;
  private final IndexCoverage coverage;
  private final Map<Long, DataFragment> fragmentsById = new HashMap<>();
  private final List<Fragment> fragments;
  private final List<String> warnings;
  private final String tableVersion;
  private final String targetVersion;
  private final boolean paused;
  private final Optional<TableOrder> order;
  private @Nullable Ordering ordering;

  public LanceSnapshot(
      Environment environment,
      IndexMaintainer maintainer,
      TableHead head,
      Options options,
      boolean named) {

    TableConfig config = new TableConfig(head.file().config());
    this.head = head;
    this.paused = config.isPaused();
    this.settings = new CompactionSettings(options, config);
    this.order = settings.order().map(wanted -> new TableOrder(environment, head, wanted));
    this.warnings = new ArrayList<>(config.compactionWarnings());
    this.tableVersion = KnownFeatures.fileVersion(head.manifest());
    this.targetVersion = settings.fileVersion().orElse(tableVersion);
    this.coverage =
        new IndexCoverage(environment.store(), head, maintainer.obstacles(environment, options));
    if (settings.defersIndexRemap() && FeatureFlag.STABLE_ROW_IDS.isSetIn(head.manifest())) {
      throw new LaketenderException(
          "%s has stable row ids, so there is no remap to defer; turn %s off"
              .formatted(head.listing().table(), LanceOptions.DEFER_INDEX_REMAP));
    }
    Optional<String> obstacle = checkTargetVersion().or(this::tableObstacle);
    FragmentDescriber describer =
        new FragmentDescriber(environment, head, coverage, settings, obstacle);
    List<DataFragment> stored = head.manifest().getFragmentsList();
    stored.forEach(fragment -> fragmentsById.put(fragment.getId(), fragment));
    this.fragments =
        stored.stream()
            .map(describer::describe)
            .map(each -> paused && !named ? each.excluded(TableConfig.PAUSED_REASON) : each)
            .toList();
    fragments.forEach(this::checkCounts);
  }

  @Override
  public long version() {
    return head.version();
  }

  @Override
  public List<Fragment> fragments() {
    return fragments;
  }

  @Override
  public CompactionPolicy policy() {
    return settings.policy();
  }

  @Override
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  @Override
  public boolean isPaused() {
    return paused;
  }

  @Override
  public Map<String, String> details() {
    Map<String, String> details = new LinkedHashMap<>();
    details.put("file_version", tableVersion);
    head.file()
        .transactionProperties()
        .forEach((key, value) -> details.put("transaction_properties." + key, value));
    return details;
  }

  @Override
  public Optional<Ordering> ordering() {
    if (ordering == null && order.isPresent()) {
      ordering = order.get().ordering(settings.maxSortBytes());
    }
    return Optional.ofNullable(ordering);
  }

  @Override
  public Map<String, Map<Long, KeyRange>> keyRanges() {
    return order.map(TableOrder::keyRanges).orElse(Map.of());
  }

  @Override
  public List<IndexHealth> indexes() {
    return coverage.indexes().health(fragments);
  }

  @Override
  public Set<String> rewrittenOnCommit(List<Fragment> sources) {
    return FeatureFlag.STABLE_ROW_IDS.isSetIn(head.manifest())
        ? Set.of()
        : Set.copyOf(coverage.segmentsOver(sources.get(0).id()));
  }

  @Override
  public Payload describeRewrite(List<Fragment> sources) {
    Manifest manifest = head.manifest();
    Manifest.Builder part =
        Manifest.newBuilder()
            .addAllFields(manifest.getFieldsList())
            .addAllSchemaMetadata(manifest.getSchemaMetadataList())
            .addAllBasePaths(manifest.getBasePathsList())
            .setReaderFlags(manifest.getReaderFlags());
    sources.forEach(source -> part.addFragments(requireNonNull(fragmentsById.get(source.id()))));
    if (settings.mode() == CompactionMode.FORCE_BINARY_COPY) {
      part.getFragmentsList().forEach(this::requireWholePages);
    }
    RewriteInput.Builder input =
        settings
            .toInput()
            .setFolder(head.listing().table().location().toString())
            .setFileVersion(targetVersion)
            .setSources(part);
    if (order.isPresent()) {
      order.get().describe(part.getFragmentsList(), input);
    } else if (settings.mode() != CompactionMode.REENCODE
        && part.getFragmentsList().stream().anyMatch(Residue::mayBeIn)) {
      input.setFileMark(Residue.MARK);
    }
    return Payloads.of(input);
  }

  /** Refuses a change of version that cannot be made, and returns why no rewrite can, if so. */
  private Optional<String> checkTargetVersion() {
    TableFolder table = head.listing().table();
    boolean mixes = !targetVersion.equals(tableVersion);
    if (mixes && List.of(targetVersion, tableVersion).contains(KnownFeatures.LEGACY_FILE_VERSION)) {
      throw new UnsupportedTableException(
          "%s has file version %s, which cannot be mixed with %s; copy its rows to a new table"
              .formatted(table, tableVersion, targetVersion));
    }
    FileVersion version = FileVersion.named(targetVersion).orElseThrow();
    Optional<String> obstacle =
        DataFiles.obstacle(ManifestSchema.of(table.location(), head.manifest()), version);
    if (mixes) {
      if (obstacle.isPresent()) {
        throw new UnsupportedTableException(table + ": " + obstacle.get());
      }
      warnings.add(
          "files of version %s in a table of version %s lock Lance releases before 12 out for good"
              .formatted(targetVersion, tableVersion));
    }
    return obstacle;
  }

  private Optional<String> tableObstacle() {
    return Writers.hasDoubtfulCoverage(head.file())
        ? Optional.of(
            "a Lance before 0.8.15 may have recorded wrongly what the indexes cover; rebuild them,"
                + " or write once with a newer Lance")
        : KnownFeatures.rewriteObstacle(head.manifest());
  }

  /** What the manifest alone shows fails the plan, before any of its tasks has written. */
  private void requireWholePages(DataFragment source) {
    if (source.hasDeletionFile() || source.getOverlaysCount() > 0) {
      throw new LaketenderException(
          "%s cannot be copied, because fragment %d has %s; use another compaction mode"
              .formatted(
                  head.listing().table(),
                  source.getId(),
                  source.hasDeletionFile() ? "deleted rows" : "overlays"));
    }
  }

  private void checkCounts(Fragment fragment) {
    boolean fits = fragment.rows() >= 0 && fragment.rows() <= Integer.MAX_VALUE;
    if (!fits || fragment.deletedRows() < 0 || (fragment.rows() > 0 && fragment.liveRows() < 0)) {
      throw new DamagedFileException(
          head.file().location(),
          "the row counts of fragment " + fragment.id() + " are impossible");
    }
  }
}
