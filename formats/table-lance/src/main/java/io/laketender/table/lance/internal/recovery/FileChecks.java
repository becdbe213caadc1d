package io.laketender.table.lance.internal.recovery;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Verifiable;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.internal.layout.CommitStoreView;
import io.laketender.table.lance.internal.layout.DeletionFiles;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestCache;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.ManifestSummary;
import io.laketender.table.lance.internal.layout.RowCounts;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.IndexFile;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.OverlayFile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/** What {@code verify} is to check: each file that any version of one branch names, once. */
public final class FileChecks {
  private final TableFolder table;
  private final boolean decodes;
  private final Map<Location, Verifiable.FileCheck> checks = new TreeMap<>();

  private FileChecks(TableFolder table, boolean decodes) {
    this.table = table;
    this.decodes = decodes;
  }

  /** Of every version, the manifests included. */
  public static List<Verifiable.FileCheck> ofBranch(
      Environment environment, TableFolder table, boolean decodes) {
    ManifestCache cache = new ManifestCache(environment.store(), environment.io());
    ManifestListing listing = ManifestListing.of(environment.store(), table);
    cache.load(listing.versions().values());
    Location latest = CommitStoreView.storedAt(environment.store(), listing.latest().location());
    FileChecks checks = new FileChecks(table, decodes);
    // Reading a manifest has checked it already.
    cache
        .manifests()
        .map(ManifestSummary::file)
        .forEach(
            file ->
                checks.add(
                    file.equals(listing.latest()) ? latest : file.location(),
                    file.size(),
                    context -> {}));
    return checks.withFilesOf(cache);
  }

  /** Of the files that these manifests name. */
  static List<Verifiable.FileCheck> ofFiles(
      TableFolder table, ManifestCache cache, boolean decodes) {
    return new FileChecks(table, decodes).withFilesOf(cache);
  }

  private List<Verifiable.FileCheck> withFilesOf(ManifestCache cache) {
    cache.forEachFragment(manifest -> true, this::addFragment);
    Set<IndexSegment> seen = new HashSet<>();
    cache
        .manifests()
        .forEach(
            manifest ->
                manifest.indexes().stream()
                    .filter(seen::add)
                    .forEach(each -> addIndex(manifest, each)));
    return List.copyOf(checks.values());
  }

  private void addFragment(ManifestSummary summary, DataFragment fragment) {
    Manifest manifest = summary.layout();
    FilePaths paths = new FilePaths(table.location(), manifest);
    // Left to the checks, so that a file that cannot be counted is one finding among others.
    Function<RewriteContext, DataFragment> counted =
        context -> RowCounts.corrected(context.store(), table.location(), manifest, fragment);
    for (FileEntry file : fragment.getFilesList()) {
      add(
          paths.of(file),
          StoredFragments.recordedSize(file),
          context ->
              checkRows(
                  manifest,
                  counted.apply(context).toBuilder()
                      .clearOverlays()
                      .clearFiles()
                      .addFiles(file)
                      .build(),
                  context));
    }
    for (OverlayFile overlay : fragment.getOverlaysList()) {
      FileEntry file = overlay.getDataFile();
      DataFragment overlaid = fragment.toBuilder().clearOverlays().addOverlays(overlay).build();
      add(paths.of(file), file.getSizeBytes(), context -> checkRows(manifest, overlaid, context));
    }
    if (DeletionFiles.hasFile(fragment)) {
      add(
          paths.deletionFileOf(fragment),
          0,
          context -> DeletionFiles.read(context.store(), paths, counted.apply(context)));
    }
  }

  private void addIndex(ManifestSummary summary, IndexSegment segment) {
    Location folder = new FilePaths(table.location(), summary.layout()).folderOf(segment);
    for (IndexFile file : segment.getFilesList()) {
      add(folder.resolve(file.getPath()), file.getSizeBytes(), context -> {});
    }
  }

  private void checkRows(Manifest manifest, DataFragment fragment, RewriteContext context) {
    SchemaRecord schema = ManifestSchema.of(table.location(), manifest);
    StoredFragment stored =
        new StoredFragments(context.store(), table.location(), manifest)
            .describe(fragment, new RoaringBitmap());
    DataFiles.checkFooters(schema, stored, context.store());
    if (decodes) {
      DataFiles.checkValues(schema, stored, context);
    }
  }

  private void add(Location file, long sizeOrZero, Consumer<RewriteContext> content) {
    OptionalLong size = sizeOrZero == 0 ? OptionalLong.empty() : OptionalLong.of(sizeOrZero);
    checks.putIfAbsent(file, new Verifiable.FileCheck(file, size, content));
  }
}
