package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import java.time.Instant;
import java.util.List;

/**
 * What is kept of a manifest when many are read.
 *
 * @param transactionFile its name, or empty
 * @param layout a manifest of nothing but the schema, the base paths and the writer
 */
public record ManifestSummary(
    ObjectInfo file,
    long version,
    Instant committed,
    String transactionFile,
    Manifest layout,
    List<IndexSegment> indexes) {
  public Location location() {
    return file.location();
  }
}
