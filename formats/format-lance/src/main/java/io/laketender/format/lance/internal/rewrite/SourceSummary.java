package io.laketender.format.lance.internal.rewrite;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.file.StoredPage;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.ReadAhead;
import io.laketender.format.lance.internal.read.StoredLeaf;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has to be known about all sources before the first page is written. It opens them only if
 * the schema or the mode calls for that.
 */
final class SourceSummary {
  private final RewriteRequest request;
  private final Map<Leaf, BitSet> nullableUniformLayers = new HashMap<>();
  private final Map<Leaf, Set<BitSet>> layerings = new HashMap<>();
  private final Map<Leaf, Long> dictionaryEntries = new HashMap<>();
  private @Nullable String copyObstacle;

  SourceSummary(RewriteRequest request, List<Leaf> leaves, RewriteContext context) {
    this.request = request;
    boolean copyMode =
        request.mode() == RewriteMode.TRY_COPY || request.mode() == RewriteMode.FORCE_COPY;
    if (copyMode
        || leaves.stream()
            .anyMatch(leaf -> !leaf.uniformLayers().isEmpty() || hasNarrowKeys(leaf))) {
      for (ReadAhead sources = new ReadAhead(request.sources(), leaves, context);
          sources.hasNext();
          context.advance(0)) {
        OpenFragment source = sources.next();
        if (request.version() == FileVersion.V0_1) {
          obstruct(source, "is of file version 0.1");
        }
        if (!source.fragment().deleted().isEmpty()) {
          obstruct(source, "has deleted rows");
        }
        leaves.forEach(leaf -> note(source, leaf));
      }
    }
  }

  static boolean hasNarrowKeys(Leaf leaf) {
    return leaf.shape().isDictionary() && leaf.shape().keyBytes() < 4;
  }

  /** Why not every page can be copied. */
  Optional<String> copyObstacle() {
    return Optional.ofNullable(copyObstacle);
  }

  /**
   * The {@linkplain Leaf#uniformLayers uniform layers} that are null, or declared nullable,
   * anywhere in the sources.
   */
  BitSet nullableUniformLayers(Leaf leaf) {
    return nullableUniformLayers.getOrDefault(leaf, new BitSet());
  }

  /**
   * Whether the sources' dictionaries together may have more entries than the leaf's keys can
   * number.
   */
  boolean mayOverflowKeys(Leaf leaf) {
    return dictionaryEntries.getOrDefault(leaf, 0L) >= leaf.shape().keyCapacity()
        && hasNarrowKeys(leaf);
  }

  private void note(OpenFragment source, Leaf leaf) {
    Optional<StoredLeaf> stored = source.stored(leaf);
    if (stored.isEmpty() || source.isOverlaid(leaf)) {
      obstruct(source, stored.isEmpty() ? "has no column for " + leaf : "has overlays");
      nullableUniformLayers.computeIfAbsent(leaf, unused -> new BitSet()).or(leaf.uniformLayers());
      dictionaryEntries.merge(
          leaf, source.isOverlaid(leaf) ? leaf.shape().keyCapacity() : 0, Long::sum);
    }
    if (leaf.field().isBlob()) {
      obstruct(source, "has blobs in " + leaf);
    }
    stored.ifPresent(
        found -> {
          if (found.file().version() != request.version()) {
            obstruct(
                source,
                "is of file version " + found.file().version() + ", not " + request.version());
          }
          found.values().pages().forEach(page -> note(source, leaf, page));
        });
  }

  private void note(OpenFragment source, Leaf leaf, StoredPage page) {
    boolean structural = page.file().version().isStructural();
    if (!leaf.uniformLayers().isEmpty() && request.version().isStructural()) {
      BitSet nullable = structural ? page.nullableUniformLayers(leaf) : leaf.uniformLayers();
      nullableUniformLayers.computeIfAbsent(leaf, unused -> new BitSet()).or(nullable);
      Set<BitSet> seen = layerings.computeIfAbsent(leaf, unused -> new HashSet<>());
      if (seen.add(nullable) && seen.size() > 1) {
        obstruct(
            source, "differs from those before it in which layers of " + leaf + " may be null");
      }
    }
    if (!page.canFollowAnother(leaf)) {
      obstruct(source, "has pages of " + leaf + " that Lance misreads when they are joined");
    }
    if (hasNarrowKeys(leaf)) {
      dictionaryEntries.merge(
          leaf,
          structural
              ? page.layout().getMiniBlock().getDictionarySize()
              : page.arrayEncoding().getDictionary().getEntryCount(),
          Long::sum);
      if (mayOverflowKeys(leaf)) {
        obstruct(source, "brings the dictionaries of " + leaf + " past what its keys can number");
      }
    }
  }

  private void obstruct(OpenFragment source, String reason) {
    if (copyObstacle == null) {
      copyObstacle = "fragment " + source.fragment().id() + " " + reason;
    }
  }
}
