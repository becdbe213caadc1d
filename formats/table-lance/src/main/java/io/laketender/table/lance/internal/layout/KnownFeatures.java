package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.ManifestOrBuilder;
import io.laketender.table.lance.proto.Writer;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses a manifest that uses anything whose meaning would have to be guessed. */
public final class KnownFeatures {
  public static final String LEGACY_FILE_VERSION = "0.1";
  private static final Set<String> FILE_VERSIONS = Set.of(LEGACY_FILE_VERSION, "2.0", "2.1", "2.2");
  // Lance's operations are fields 100 to 115 of a transaction; from 200 on they are obsolete.
  private static final int FIRST_UNKNOWN_OPERATION = 116;
  private static final int FIRST_OBSOLETE_OPERATION = 200;
  private static final Pattern UNRELIABLE_RELEASE = Pattern.compile("0\\.[0-8]\\..*");

  private KnownFeatures() {}

  /** The file version in which the table writes new data files. */
  public static String fileVersion(ManifestOrBuilder manifest) {
    if (!manifest.hasDataFormat()) {
      return FeatureFlag.EARLY_VERSION_2.isSetIn(manifest) ? "2.0" : LEGACY_FILE_VERSION;
    }
    String version = manifest.getDataFormat().getVersion();
    return version.equals("0.3") ? "2.0" : version;
  }

  /**
   * Refuses to build on a version by an early Lance. Its row counts and index coverage may be
   * wrong, and Lance repairs them only while the manifest still shows who wrote it.
   */
  public static void requireReliableCounts(ManifestFile file) {
    Writer writer = file.manifest().getWriter();
    if (!file.manifest().hasWriter()
        || (writer.getLibrary().equals("lance")
            && UNRELIABLE_RELEASE.matcher(writer.getVersion()).matches())) {
      throw new UnsupportedTableException(
          file.location()
              + " was written by a Lance before 0.9, whose row counts may be wrong; commit once"
              + " with a newer Lance, which recounts them");
    }
  }

  static void require(ManifestFile file) throws IOException {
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
    CodedInputStream transaction = file.transaction().orElse(ByteString.EMPTY).newCodedInput();
    while (!transaction.isAtEnd()) {
      int tag = transaction.readTag();
      int field = WireFormat.getTagFieldNumber(tag);
      if (field >= FIRST_UNKNOWN_OPERATION && field < FIRST_OBSOLETE_OPERATION) {
        throw unknown(file.location(), "operation " + field);
      }
      transaction.skipField(tag);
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
