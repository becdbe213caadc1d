package io.laketender.core.report;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where the bytes of one history are. No byte is counted twice.
 *
 * @param live what no cleanup would free
 * @param heldByRetention what only versions that are too recent to expire reach, and files that
 *     wait for their deletion
 * @param heldByRef what each tag or branch adds; a shared file counts for the newest that holds it
 * @param reclaimable what a cleanup would free now
 * @param unverified files that no version names, but that are too recent to delete
 */
public record StorageSplit(
    String name,
    long live,
    long heldByRetention,
    Map<String, Long> heldByRef,
    long reclaimable,
    long unverified) {
  public StorageSplit {
    heldByRef = Collections.unmodifiableMap(new LinkedHashMap<>(heldByRef));
  }

  public long total() {
    long refs = heldByRef.values().stream().mapToLong(Long::longValue).sum();
    return live + heldByRetention + refs + reclaimable + unverified;
  }
}
