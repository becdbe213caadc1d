package io.laketender.format.lance;

import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.proto.SchemaRecord;
import java.util.List;

/**
 * Fragments whose live rows are to be written anew.
 *
 * @param version of the new files
 * @param targetRows the rows are spread evenly over as many files as can each have this many
 * @param maxBytesPerFile a file is closed once it has reached this size
 * @param folder where the new files go
 * @param rowsPerGroup matters only in file version 0.1
 */
public record RewriteRequest(
    SchemaRecord schema,
    List<StoredFragment> sources,
    FileVersion version,
    RewriteMode mode,
    long targetRows,
    long maxBytesPerFile,
    Location folder,
    int rowsPerGroup) {
  public static final int DEFAULT_ROWS_PER_GROUP = 1024;

  public RewriteRequest {
    sources = List.copyOf(sources);
    if (targetRows < 1 || maxBytesPerFile < 1 || rowsPerGroup < 1) {
      throw new IllegalArgumentException("the limits of a rewrite must be positive");
    }
    if (sources.stream()
        .flatMap(source -> source.files().stream())
        .anyMatch(file -> (file.version() == FileVersion.V0_1) != (version == FileVersion.V0_1))) {
      throw new UnsupportedTableException(
          "a rewrite cannot cross between file version 0.1 and 2.x");
    }
  }

  /** With the default size of groups. */
  public RewriteRequest(
      SchemaRecord schema,
      List<StoredFragment> sources,
      FileVersion version,
      RewriteMode mode,
      long targetRows,
      long maxBytesPerFile,
      Location folder) {
    this(
        schema,
        sources,
        version,
        mode,
        targetRows,
        maxBytesPerFile,
        folder,
        DEFAULT_ROWS_PER_GROUP);
  }
}
