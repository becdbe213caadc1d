package io.laketender.format.parquet.internal.crypto;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The keys of the files that a task reads and writes. Thread-safe. */
public final class FileKeys {
  /** For a lake that is not encrypted. */
  public static final FileKeys NONE = new FileKeys(false, Map.of());

  private final boolean encrypts;
  private final Map<Location, FileKey> keys;

  private FileKeys(boolean encrypts, Map<Location, FileKey> known) {
    this.encrypts = encrypts;
    keys = new ConcurrentHashMap<>(known);
  }

  /** For an encrypted lake. */
  public static FileKeys of(Map<Location, FileKey> known) {
    return new FileKeys(true, known);
  }

  public boolean encrypts() {
    return encrypts;
  }

  /** The key of a Parquet file; null unless the lake is encrypted. */
  public @Nullable FileKey keyOf(Location file) {
    if (encrypts && !keys.containsKey(file)) {
      throw new DamagedFileException(file, "the catalog has no valid encryption key for it");
    }
    return keys.get(file);
  }

  /** Makes and remembers the key of a new file; null unless the lake is encrypted. */
  public @Nullable FileKey generate(Location file) {
    return encrypts ? keys.computeIfAbsent(file, unseen -> FileKey.generate()) : null;
  }
}
