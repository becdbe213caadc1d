package io.laketender.table.lance.internal.layout;

import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.ManifestOrBuilder;
import java.util.List;
import java.util.stream.Stream;

/** What a manifest says that its readers or writers must understand. */
public enum FeatureFlag {
  DELETION_FILES(1),
  STABLE_ROW_IDS(2),
  /** Meant file version 2.0, before manifests named their version. */
  EARLY_VERSION_2(4),
  CONFIG(8),
  BASE_PATHS(16),
  NO_TRANSACTION_FILES(32),
  OVERLAYS(64),
  /** Concerns only the indexes, which are carried forward unchanged. */
  COVERING_INDEXES(128),
  MIXED_FILE_VERSIONS(256);

  private static final long KNOWN = Stream.of(values()).mapToLong(flag -> flag.bit).sum();

  private final long bit;

  FeatureFlag(long bit) {
    this.bit = bit;
  }

  /** The bits of a manifest that none of these constants explains. */
  static long unknownIn(Manifest manifest) {
    return (manifest.getReaderFlags() | manifest.getWriterFlags()) & ~KNOWN;
  }

  /** Sets the flags that follow from a manifest's content; the others are inherited. */
  static void derive(Manifest.Builder manifest) {
    List<DataFragment> fragments = manifest.getFragmentsList();
    DELETION_FILES.set(manifest, fragments.stream().anyMatch(DataFragment::hasDeletionFile));
    OVERLAYS.set(manifest, fragments.stream().anyMatch(each -> each.getOverlaysCount() > 0));
    CONFIG.set(manifest, manifest.getConfigCount() > 0);
  }

  public boolean isSetIn(ManifestOrBuilder manifest) {
    return ((manifest.getReaderFlags() | manifest.getWriterFlags()) & bit) != 0;
  }

  public void set(Manifest.Builder manifest, boolean on) {
    long wanted = on ? bit : 0;
    manifest.setWriterFlags((manifest.getWriterFlags() & ~bit) | wanted);
    if (this != CONFIG && this != NO_TRANSACTION_FILES) {
      manifest.setReaderFlags((manifest.getReaderFlags() & ~bit) | wanted);
    }
  }
}
