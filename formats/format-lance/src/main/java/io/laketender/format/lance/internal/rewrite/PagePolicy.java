package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.LaketenderException;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.List;
import java.util.Optional;

/** Decides which pages keep their encoding. */
final class PagePolicy {
  // Every page costs a reader a request and some set-up. From either size on, that no longer shows.
  private static final long ENOUGH_ROWS = 1 << 15;
  private static final long ENOUGH_BYTES = 1 << 20;

  // Over a network that takes more.
  private static final long ENOUGH_REMOTE_ROWS = 1 << 19;
  private static final long ENOUGH_REMOTE_BYTES = 2 << 20;

  private final long enoughRows;
  private final long enoughBytes;
  private final FileVersion version;
  private final SourceSummary summary;
  private final List<Leaf> leaves;
  private final boolean copiesAll;
  private final boolean automatic;

  PagePolicy(RewriteRequest request, List<Leaf> leaves, SourceSummary summary) {
    this.summary = summary;
    this.leaves = leaves;
    version = request.version();
    enoughRows = request.folder().isLocal() ? ENOUGH_ROWS : ENOUGH_REMOTE_ROWS;
    enoughBytes = request.folder().isLocal() ? ENOUGH_BYTES : ENOUGH_REMOTE_BYTES;
    Optional<String> obstacle = summary.copyObstacle();
    if (request.mode() == RewriteMode.FORCE_COPY && obstacle.isPresent()) {
      throw new LaketenderException(
          "binary copy was forced, but " + obstacle.get() + "; use another compaction_mode");
    }
    automatic = request.mode() == RewriteMode.AUTO;
    copiesAll = !automatic && request.mode() != RewriteMode.REENCODE && obstacle.isEmpty();
  }

  /** Whether every page is copied, so that no source may be split between files. */
  boolean copiesAll() {
    return copiesAll;
  }

  /**
   * Whether a page of which {@code liveRows} remain is copied or filtered, rather than merged with
   * its neighbours.
   */
  boolean keepsEncoding(Leaf leaf, StoredPage page, long liveRows) {
    if (!automatic) {
      return copiesAll;
    }
    boolean large =
        liveRows >= enoughRows
            || (double) page.bytes() * liveRows >= (double) enoughBytes * page.rows();
    return large
        && fits(leaf, page.file())
        && page.canFollowAnother(leaf)
        && (!version.isStructural()
            || leaf.uniformLayers().isEmpty()
            || page.nullableUniformLayers(leaf).equals(summary.nullableUniformLayers(leaf)));
  }

  /**
   * Whether a whole fragment's lists of file version 2.0 are copied. Their leaves share the list's
   * column, and null lists may own items that encoding drops, so the answer is one for the whole
   * field.
   */
  boolean copiesLists(Leaf leaf, OpenFragment source, OpenFile file) {
    if (!automatic) {
      return copiesAll;
    }
    List<Leaf> field = leaves.stream().filter(other -> other.sharedLayers(leaf) > 0).toList();
    boolean together =
        field.stream()
            .allMatch(
                other ->
                    !source.isOverlaid(other)
                        && fits(other, file)
                        && source
                            .stored(other)
                            .filter(stored -> stored.file().location().equals(file.location()))
                            .isPresent());
    return together
        && (source.fragment().rows() >= ENOUGH_ROWS
            || field.stream()
                    .flatMap(other -> source.stored(other).stream())
                    .mapToLong(stored -> stored.values().bytes())
                    .sum()
                >= ENOUGH_BYTES * field.size());
  }

  private boolean fits(Leaf leaf, OpenFile file) {
    return file.version() == version && !summary.mayOverflowKeys(leaf);
  }
}
