package io.laketender.table.lance.index;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.IndexRemapMode;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.KnownFeatures;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.NumberSegments;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableConfig;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.internal.layout.Writers;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.RowIds;
import io.laketender.table.lance.proto.Uuid;
import io.laketender.table.lance.proto.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/** The rows of one version of a table, as far as work on its indexes has to know them. */
public final class TableVersion {
  private static final Pattern MAJOR_RELEASE = Pattern.compile("(\\d{1,6})\\..*");

  private final ObjectStore store;
  private final TableHead head;
  private final FilePaths paths;

  TableVersion(ObjectStore store, TableHead head) {
    this.store = store;
    this.head = head;
    this.paths = new FilePaths(head.listing().table().location(), head.manifest());
  }

  public long number() {
    return head.version();
  }

  /** The file that a fault in this version is blamed on. */
  public Location manifestFile() {
    return head.file().location();
  }

  public SchemaRecord schema() {
    return ManifestSchema.of(manifestFile(), head.manifest());
  }

  public FileVersion fileVersion() {
    return FileVersion.named(KnownFeatures.fileVersion(head.manifest())).orElseThrow();
  }

  public boolean hasStableRowIds() {
    return FeatureFlag.STABLE_ROW_IDS.isSetIn(head.manifest());
  }

  /** Whether its indexes, by a very early Lance, may cover other fragments than they say. */
  public boolean hasDoubtfulCoverage() {
    return Writers.hasDoubtfulCoverage(head.file());
  }

  public boolean keepsDictionariesInManifest() {
    return !head.file().preamble().isEmpty();
  }

  /** The call's remap mode, or else that of the table's config. */
  public IndexRemapMode remapMode(Options options) {
    return new TableConfig(head.file().config())
        .compactionOption(LanceOptions.INDEX_REMAP_MODE, options)
        .orElse(IndexRemapMode.DIRECT);
  }

  public List<DataFragment> fragments() {
    return head.manifest().getFragmentsList();
  }

  /** Reads a fragment's deletion file, if it has one. */
  public RoaringBitmap deletedRows(DataFragment fragment) {
    return DeletionFiles.read(store, paths, fragment);
  }

  /** All that it takes to read a fragment's values. */
  public StoredFragment load(DataFragment fragment) {
    return new StoredFragments(store, head.listing().table().location(), head.manifest())
        .load(fragment);
  }

  /** The size of the fragment's files that hold any of these fields. */
  public long bytesOf(DataFragment fragment, List<Integer> fieldIds) {
    return FilePaths.dataFiles(fragment).stream()
        .filter(file -> !Collections.disjoint(file.getFieldsList(), fieldIds))
        .mapToLong(FileEntry::getSizeBytes)
        .sum();
  }

  /** The stable id of each of a fragment's rows, deleted or not. */
  public LongStream stableRowIds(DataFragment fragment) {
    try {
      return RowIds.parseFrom(fragment.getRowIds()).getSegmentsList().stream()
          .flatMapToLong(NumberSegments::decode);
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(
          manifestFile(), "the row ids of fragment " + fragment.getId() + " cannot be read", e);
    }
  }

  /** Segments that were built before this stable row id was given out, as the history shows. */
  public Set<Uuid> segmentsOlderThanRow(long rowId) {
    return segmentsOfLast(
        version -> FeatureFlag.STABLE_ROW_IDS.isSetIn(version) && version.getNextRowId() <= rowId);
  }

  /** The same for a fragment's id. */
  public Set<Uuid> segmentsOlderThanFragment(long fragmentId) {
    return segmentsOfLast(
        version ->
            version.hasMaxFragmentId()
                && Integer.toUnsignedLong(version.getMaxFragmentId()) < fragmentId);
  }

  /** The major release of the Lance that wrote last; empty if no retained version is by Lance. */
  public Optional<Integer> lastLanceRelease() {
    List<ObjectInfo> versions = new ArrayList<>(head.listing().versions().values());
    Collections.reverse(versions);
    for (ObjectInfo version : versions) {
      Optional<Writer> lance =
          readIfPossible(version)
              .map(file -> file.manifest().getWriter())
              .filter(writer -> writer.getLibrary().equals("lance"));
      if (lance.isPresent()) {
        Matcher release = MAJOR_RELEASE.matcher(lance.get().getVersion());
        return Optional.of(release.matches() ? Integer.parseInt(release.group(1)) : 0);
      }
    }
    return Optional.empty();
  }

  Manifest manifest() {
    return head.manifest();
  }

  /** Bisects the earlier versions, of which the early ones come first. */
  private Set<Uuid> segmentsOfLast(Predicate<Manifest> early) {
    List<ObjectInfo> versions = List.copyOf(head.listing().versions().values());
    Optional<ManifestFile> found = Optional.empty();
    int low = 0;
    int high = versions.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      Optional<ManifestFile> version = readIfPossible(versions.get(middle));
      if (version.isEmpty() || early.test(version.get().manifest())) {
        found = version;
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return found.stream()
        .flatMap(version -> version.indexSegments().stream())
        .map(IndexSegment::getUuid)
        .collect(Collectors.toSet());
  }

  /** Earlier versions are only evidence, and callers assume the worst without it. */
  private Optional<ManifestFile> readIfPossible(ObjectInfo file) {
    try {
      return Listings.unlessMissing(() -> ManifestFile.read(store, file));
    } catch (UnsupportedTableException | DamagedFileException e) {
      return Optional.empty();
    }
  }
}
