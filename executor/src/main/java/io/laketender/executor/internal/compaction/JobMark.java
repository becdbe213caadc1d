package io.laketender.executor.internal.compaction;

import io.laketender.core.storage.Location;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Tells the files of one job on a cluster from all others, and its attempts from each other. The
 * mark is in their names, since an attempt that dies cannot say what it wrote.
 */
record JobMark(long job) {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final HexFormat HEX = HexFormat.of();
  private static final int ATTEMPT_DIGITS = 8;

  static JobMark fresh() {
    return new JobMark(RANDOM.nextLong());
  }

  /** The mark for the files of one more attempt. */
  String newAttempt() {
    return prefix() + HEX.toHexDigits(RANDOM.nextInt());
  }

  /** The attempt that wrote this file or named its folder; empty if none of this job did. */
  Optional<String> attemptOf(Location file) {
    int start = file.path().indexOf(prefix());
    int end = start + prefix().length() + ATTEMPT_DIGITS;
    return start < 0 || end > file.path().length()
        ? Optional.empty()
        : Optional.of(file.path().substring(start, end));
  }

  private String prefix() {
    return "-" + HEX.toHexDigits(job) + "-";
  }
}
