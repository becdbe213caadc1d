package io.laketender.table.lance.internal.layout;

import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Uuid;
import io.laketender.table.lance.proto.Writer;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The writer that a manifest names. Lance decides by it how far to trust the manifest: without one
 * it recounts the rows, and below version 0.8.15 it works out again what each index covers.
 */
public final class Writers {
  /**
   * Lance up to 0.38 compares the version with its own releases whatever the library is, and panics
   * while it repairs an index that needs no repair. So this is the Lance release whose manifests
   * ours are like, and our own release goes in the build field.
   */
  private static final Writer OURS =
      Writer.newBuilder()
          .setLibrary("laketender")
          .setVersion("13.0.0")
          .setBuild(
              Objects.requireNonNullElse(
                  Writers.class.getPackage().getImplementationVersion(), "unreleased"))
          .build();

  private static final Writer LAST_WITH_DOUBTFUL_COVERAGE =
      Writer.newBuilder().setLibrary("lance").setVersion("0.8.14").build();

  private static final Pattern DOUBTFUL_COVERAGE =
      Pattern.compile("0\\.([0-7]\\.\\d+|8\\.(\\d|1[0-4]))(\\D.*)?");

  private Writers() {}

  /** Whether a version has indexes that may cover other fragments than their entries say. */
  public static boolean hasDoubtfulCoverage(ManifestFile file) {
    Writer writer = file.manifest().getWriter();
    boolean early =
        !file.manifest().hasWriter()
            || (writer.getLibrary().equals("lance")
                && DOUBTFUL_COVERAGE.matcher(writer.getVersion()).matches());
    return early && !file.indexSegments().isEmpty();
  }

  static Writer ours() {
    return OURS;
  }

  /** The writer of the next version. While a doubtful index stays, Lance must go on doubting. */
  static Writer after(ManifestFile head, List<IndexSegment> nextIndexes) {
    return hasDoubtfulCoverage(head)
            && !Collections.disjoint(ids(head.indexSegments()), ids(nextIndexes))
        ? LAST_WITH_DOUBTFUL_COVERAGE
        : OURS;
  }

  private static List<Uuid> ids(List<IndexSegment> segments) {
    return segments.stream().map(IndexSegment::getUuid).toList();
  }
}
