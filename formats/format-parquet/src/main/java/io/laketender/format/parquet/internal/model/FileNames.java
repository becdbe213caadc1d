package io.laketender.format.parquet.internal.model;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import java.security.SecureRandom;
import java.util.UUID;

/** Names new files as DuckLake does, with a version 7 UUID. */
public final class FileNames {
  private static final SecureRandom RANDOM = new SecureRandom();

  private FileNames() {}

  public static Location dataFile(RewriteContext context, Location directory) {
    return directory.resolve("ducklake-" + uuid() + context.fileMark() + ".parquet");
  }

  public static Location deleteFile(RewriteContext context, Location directory) {
    return directory.resolve("ducklake-" + uuid() + context.fileMark() + "-delete.parquet");
  }

  private static UUID uuid() {
    long timeAndVersion = (System.currentTimeMillis() << 16) | 0x7000 | RANDOM.nextInt(0x1000);
    return new UUID(timeAndVersion, (RANDOM.nextLong() >>> 2) | Long.MIN_VALUE);
  }
}
