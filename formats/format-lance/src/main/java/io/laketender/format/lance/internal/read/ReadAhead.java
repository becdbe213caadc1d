package io.laketender.format.lance.internal.read;

import io.laketender.core.format.RewriteContext;
import io.laketender.format.lance.internal.file.FileBytes;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Opens fragments in order, fetching those that come next while the earlier ones are in use. */
public final class ReadAhead {
  private static final long ENOUGH_BYTES = 2 << 20;
  private static final long MAX_BYTES = 4 << 20;
  private static final long MAX_PAGE_BYTES = 64 << 20;
  private static final int MAX_FRAGMENTS = 128;

  /** Counted for each fragment besides its files' bytes: its parsed metadata. */
  private static final long OVERHEAD = MAX_BYTES / MAX_FRAGMENTS;

  private final Iterator<StoredFragment> waiting;
  private final LeafFinder finder;
  private final RewriteContext context;
  private final Deque<Opening> opening = new ArrayDeque<>();
  private final long pageMemory;
  private long bytesAhead;

  private record Opening(long bytes, CompletableFuture<OpenFragment> fragment) {}

  public ReadAhead(List<StoredFragment> fragments, List<Leaf> leaves, RewriteContext context) {
    this(fragments, leaves, context, 0);
  }

  private ReadAhead(
      List<StoredFragment> fragments, List<Leaf> leaves, RewriteContext context, long pageMemory) {
    this.pageMemory = pageMemory;
    finder = new LeafFinder(leaves, context.store());
    this.context = context;
    waiting = fragments.iterator();
  }

  /** For a reader of all pages. Over a network, those of small fragments are fetched ahead too. */
  public static ReadAhead withPages(
      List<StoredFragment> fragments, List<Leaf> leaves, RewriteContext context) {
    boolean remote =
        fragments.stream()
            .flatMap(fragment -> fragment.files().stream())
            .anyMatch(file -> !file.location().isLocal());
    return new ReadAhead(
        fragments,
        leaves,
        context,
        remote ? Math.min(MAX_PAGE_BYTES, context.memoryLimit() / 8) : 0);
  }

  /**
   * The memory that a caller should let its open fragments take. At least as much is read ahead.
   */
  public long budget() {
    // Tasks that run together share the threads that read, so they split the depth of a lone one.
    long share = Math.min(MAX_BYTES, context.memoryLimit() / 64);
    return Math.max(share, Math.min(ENOUGH_BYTES, context.memoryLimit() / 8));
  }

  public long memoryOf(StoredFragment fragment) {
    long bytes = 4 * fragment.deleted().getLongCardinality();
    boolean whole = fetchesPages(fragment);
    for (DataFile file : fragment.files()) {
      bytes += whole ? file.size() : FileBytes.memoryFor(file.size());
    }
    return Math.max(OVERHEAD, bytes);
  }

  public boolean hasNext() {
    return !opening.isEmpty() || waiting.hasNext();
  }

  public OpenFragment next() {
    while (waiting.hasNext()
        && (opening.isEmpty() || bytesAhead < Math.max(budget(), pageMemory))) {
      StoredFragment fragment = waiting.next();
      opening.add(
          new Opening(
              memoryOf(fragment),
              CompletableFuture.supplyAsync(() -> open(fragment), context.io())));
      bytesAhead += opening.getLast().bytes();
    }
    Opening first = opening.remove();
    bytesAhead -= first.bytes();
    return Futures.join(first.fragment());
  }

  /** The next fragments, as many as fit the budget. */
  public List<OpenFragment> nextGroup() {
    List<OpenFragment> group = new ArrayList<>();
    for (long bytes = 0; hasNext() && (group.isEmpty() || bytes < budget()); ) {
      group.add(next());
      bytes += memoryOf(group.get(group.size() - 1).fragment());
    }
    return group;
  }

  private OpenFragment open(StoredFragment fragment) {
    OpenFragment open = new OpenFragment(fragment, finder);
    if (fetchesPages(fragment)) {
      open.fetchPages();
    }
    return open;
  }

  private boolean fetchesPages(StoredFragment fragment) {
    return fragment.files().stream().allMatch(file -> file.size() > 0)
        && fragment.files().stream().mapToLong(DataFile::size).sum() <= pageMemory;
  }
}
