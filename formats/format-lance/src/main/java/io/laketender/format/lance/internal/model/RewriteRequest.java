package io.laketender.format.lance.internal.model;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import java.util.Arrays;
import java.util.List;

/**
 * Fragments whose live rows are to be written anew.
 *
 * @param version of the new files
 * @param targetRows the rows are spread evenly over as many files as can each have this many
 * @param maxBytesPerFile a file is closed once it has reached this size
 * @param folder where the new files go
 */
public record RewriteRequest(
    SchemaRecord schema,
    List<StoredFragment> sources,
    FileVersion version,
    RewriteMode mode,
    long targetRows,
    long maxBytesPerFile,
    Location folder,
    Batching batching) {
  /**
   * How much is handled at a time.
   *
   * @param rowsPerGroup of a file of version 0.1
   * @param decodedRows the most rows decoded in one step; steps are also bounded in bytes
   * @param copiedBytes the most bytes copied in one call to the store
   */
  public record Batching(int rowsPerGroup, int decodedRows, long copiedBytes) {
    public static final Batching DEFAULT = new Batching(1024, Integer.MAX_VALUE, 16 << 20);

    public Batching {
      requirePositive(rowsPerGroup, decodedRows, copiedBytes);
    }
  }

  public RewriteRequest {
    sources = List.copyOf(sources);
    requirePositive(targetRows, maxBytesPerFile);
    if (sources.stream()
        .flatMap(source -> source.files().stream())
        .anyMatch(file -> (file.version() == FileVersion.V0_1) != (version == FileVersion.V0_1))) {
      throw new UnsupportedTableException(
          "a rewrite cannot cross between file version 0.1 and 2.x");
    }
  }

  /** With the default batching. */
  public RewriteRequest(
      SchemaRecord schema,
      List<StoredFragment> sources,
      FileVersion version,
      RewriteMode mode,
      long targetRows,
      long maxBytesPerFile,
      Location folder) {
    this(schema, sources, version, mode, targetRows, maxBytesPerFile, folder, Batching.DEFAULT);
  }

  private static void requirePositive(long... limits) {
    if (Arrays.stream(limits).anyMatch(limit -> limit < 1)) {
      throw new IllegalArgumentException("the limits of a rewrite must be positive");
    }
  }
}
