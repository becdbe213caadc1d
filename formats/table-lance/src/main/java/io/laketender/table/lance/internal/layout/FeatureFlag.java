package io.laketender.table.lance.internal.layout;

import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.ManifestOrBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a manifest says that its readers or writers must understand. Two flags of Lance's are left
 * out on purpose, because a cleanup could not tell which files are live: fragment trees (bit 12)
 * and managed blobs (bit 14).
 *
 * @see <a href="https://lance.org/format/table/versioning/">Feature flags</a>
 */
public enum FeatureFlag {
  DELETION_FILES(0),
  STABLE_ROW_IDS(1),
  /** Meant file version 2.0, before manifests named their version. */
  EARLY_VERSION_2(2),
  CONFIG(3),
  BASE_PATHS(4),
  NO_TRANSACTION_FILES(5),
  OVERLAYS(6),
  /** Concerns only the indexes, which are carried forward unchanged. */
  COVERING_INDEXES(7),
  MIXED_FILE_VERSIONS(8),
  REUSE_INDEX_WITH_STABLE_ROW_IDS(9),
  /** The fragment reuse index has a newer form, whose own files lie in {@code _fri}. */
  TAGGED_REUSE_INDEX(10),
  /** Some fragment keeps its row ids or row versions in hidden columns of a data file. */
  ROW_LINEAGE_COLUMNS(11),
  INDEPENDENT_COVERING_FIELDS(13),
  /** Binds only a writer that adds fields. */
  NON_REUSABLE_FIELD_IDS(15),
  /** Data files may hold statistics from which to build zone maps. A new file need not. */
  ZONE_STATISTICS(16),
  /** Fragments or index segments may carry metadata, such as how they are clustered. */
  OBJECT_METADATA(17),
  /** Some index holds row addresses although the table has stable row ids. */
  ROW_ADDRESS_INDEXES(18),
  INLINE_DELETIONS(19);

  private static final long KNOWN = Stream.of(values()).mapToLong(flag -> flag.bit).sum();

  private final long bit;

  FeatureFlag(int position) {
    this.bit = 1L << position;
  }

  /** The bits of a manifest that none of these constants explains. */
  static long unknownIn(Manifest manifest) {
    long writersOnly = manifest.getWriterFlags() & ~manifest.getReaderFlags();
    // Inline deletions bind readers too. For writers alone, that bit has been proposed to pin
    // files.
    return ((manifest.getReaderFlags() | writersOnly) & ~KNOWN)
        | (writersOnly & INLINE_DELETIONS.bit);
  }

  long bit() {
    return bit;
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
