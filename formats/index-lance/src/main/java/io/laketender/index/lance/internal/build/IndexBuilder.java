package io.laketender.index.lance.internal.build;

import java.io.IOException;
import java.util.Optional;

/**
 * Builds index segments with some release of Lance. It sees only a local copy of one column, and
 * what it makes is checked before any of it reaches the table. One thread uses it at a time.
 */
public interface IndexBuilder extends AutoCloseable {
  /** What to do about an index that the bundled builder cannot build. */
  String USE_ANOTHER = "use your own Lance with --index-builder node or --index-builder python";

  /**
   * Why it does not build such a segment, if so. No row is read for this.
   *
   * @throws IndexSkippedException if the builder itself does not work
   */
  Optional<String> refusal(BuildRequest request) throws IOException;

  /** False for a release of Lance that still writes the layouts from before 1.0. */
  boolean writesCurrentLayouts() throws IOException;

  /**
   * Fills the table, and leaves in it one new segment that covers all its rows.
   *
   * @throws IndexSkippedException if that fails or takes too long
   * @throws CancellationException on an interrupt
   */
  void build(BuildRequest request, LocalTable table) throws IOException;

  /** Ends its process, if it has one. */
  @Override
  void close();
}
