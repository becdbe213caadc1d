package io.laketender.format.lance;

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
 */
public record RewriteRequest(
    SchemaRecord schema,
    List<StoredFragment> sources,
    FileVersion version,
    RewriteMode mode,
    long targetRows,
    long maxBytesPerFile,
    Location folder) {
  public RewriteRequest {
    sources = List.copyOf(sources);
  }
}
