package io.laketender.table.ducklake.internal.jdbc;

import java.time.Duration;

/**
 * How long a transaction waits, and is waited for.
 *
 * @param busy for other clients to let it through, over all its tries
 * @param silence for an answer from the server
 * @param idle how long the server lets it sit between two statements while it keeps writers out
 */
public record Deadlines(Duration busy, Duration silence, Duration idle) {
  public static final Deadlines USUAL =
      new Deadlines(Duration.ofMinutes(1), Duration.ofMinutes(2), Duration.ofSeconds(30));
}
