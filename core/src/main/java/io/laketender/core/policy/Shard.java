package io.laketender.core.policy;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One replica's share of the tables. It follows from a table's location alone, so replicas need no
 * coordinator, and a table stays with its replica when others come and go.
 *
 * @param index from 0 to {@code count}, which is the same as 0: replicas may count from 0 or from 1
 */
public record Shard(int index, int count) {
  public static final Shard ALL = new Shard(1, 1);

  private static final Pattern FORM = Pattern.compile("\\s*(\\d{1,6})\\s*/\\s*(\\d{1,6})\\s*");

  public Shard {
    if (count < 1 || index < 0 || index > count) {
      throw new IllegalArgumentException("N must be at least 1, and I at most N");
    }
  }

  static Shard parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("expected I/N, such as 2/3 for the second of three");
    }
    return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  /** Whether the table or history with this id is in this share. Every release answers alike. */
  public boolean holds(String id) {
    UUID digest = UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8));
    return Math.floorMod(digest.getLeastSignificantBits(), count) == index % count;
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
