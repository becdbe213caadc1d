package io.laketender.table.lance.internal.layout;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.ManifestOrBuilder;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Refuses a manifest that uses anything whose meaning would have to be guessed. */
public final class KnownFeatures {
  public static final String LEGACY_FILE_VERSION = "0.1";
  private static final Set<String> FILE_VERSIONS = Set.of(LEGACY_FILE_VERSION, "2.0", "2.1", "2.2");
  // These change how rows are traced to their ids and indexes, but not which files are live.
  private static final Map<FeatureFlag, String> BAR_REWRITES =
      new EnumMap<>(
          Map.of(
              FeatureFlag.REUSE_INDEX_WITH_STABLE_ROW_IDS,
                  "a fragment reuse index with stable row ids",
              FeatureFlag.TAGGED_REUSE_INDEX, "a tagged fragment reuse index",
              FeatureFlag.ROW_LINEAGE_COLUMNS, "row ids in hidden columns",
              FeatureFlag.INDEPENDENT_COVERING_FIELDS, "covering fields apart from index keys"));

  private KnownFeatures() {}

  /** The file version in which the table writes new data files. */
  public static String fileVersion(ManifestOrBuilder manifest) {
    if (!manifest.hasDataFormat()) {
      return FeatureFlag.EARLY_VERSION_2.isSetIn(manifest) ? "2.0" : LEGACY_FILE_VERSION;
    }
    String version = manifest.getDataFormat().getVersion();
    return version.equals("0.3") ? "2.0" : version;
  }

  /** Why neither fragments nor indexes may be rewritten, in a table that can still be cleaned. */
  public static Optional<String> rewriteObstacle(ManifestOrBuilder manifest) {
    return BAR_REWRITES.entrySet().stream()
        .filter(feature -> feature.getKey().isSetIn(manifest))
        .findFirst()
        .map(
            feature ->
                "the table has %s (feature flag %d), which only Lance can rewrite"
                    .formatted(feature.getValue(), feature.getKey().bit()));
  }

  public static void requireRewritable(ManifestFile file) {
    Optional<String> obstacle = rewriteObstacle(file.manifest());
    if (obstacle.isPresent()) {
      throw new UnsupportedTableException(
          file.location() + ": " + obstacle.get() + "; compact and index it with Lance");
    }
  }

  /**
   * The operation that made a version is not looked at. Conflicts and live files follow from the
   * manifests alone, so an operation that is new to this release changes neither.
   */
  static void require(ManifestFile file) {
    Manifest manifest = file.manifest();
    long unknownFlags = FeatureFlag.unknownIn(manifest);
    if (unknownFlags != 0) {
      throw unknown(
          file.location(),
          "feature flag " + Long.toUnsignedString(Long.lowestOneBit(unknownFlags)));
    }
    if (manifest.hasDataFormat() && !manifest.getDataFormat().getName().equals("lance")) {
      throw unknown(
          file.location(), "the data format '" + manifest.getDataFormat().getName() + "'");
    }
    if (!FILE_VERSIONS.contains(fileVersion(manifest))) {
      throw unknown(file.location(), "file version " + fileVersion(manifest));
    }
  }

  /** Returns a fragment of this manifest, unless its deletion file is of an unknown kind. */
  static DataFragment require(Location manifest, DataFragment fragment) {
    DeletionFile deletions = fragment.getDeletionFile();
    if (deletions.getKind() == DeletionFile.Kind.UNRECOGNIZED) {
      throw unknown(manifest, "a deletion file of kind " + deletions.getKindValue());
    }
    return fragment;
  }

  private static UnsupportedTableException unknown(Location manifest, String feature) {
    return new UnsupportedTableException(
        "%s uses %s, which this release does not support; maintain the table with Lance"
            .formatted(manifest, feature));
  }
}
