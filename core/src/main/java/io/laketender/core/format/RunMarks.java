package io.laketender.core.format;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The part of a data file's name that says in which order its rows are, and to which {@linkplain
 * io.laketender.core.plan.Ordering run} it belongs. A name is committed with its file, and no other
 * writer keeps it for other content, so this needs no record that could go stale.
 */
public final class RunMarks {
  private static final int ORDER_DIGITS = 8;
  private static final int RUN_DIGITS = 12;

  private final String prefix;

  /** The marks of one order, given as any text that differs if the order does. */
  public RunMarks(String order) {
    prefix = "-o" + digest(order, ORDER_DIGITS);
  }

  /** The mark in a file's name, if it was written in this order. */
  public Optional<String> in(String fileName) {
    int start = fileName.indexOf(prefix);
    int end = start + prefix.length() + RUN_DIGITS;
    return start < 0 || end > fileName.length()
        ? Optional.empty()
        : Optional.of(fileName.substring(start, end));
  }

  /** The mark for what is written from these files. If they are of one run, it stays in that. */
  public String forRewriteOf(List<String> fileNames) {
    Optional<String> first = in(fileNames.get(0));
    return first
        .filter(mark -> fileNames.stream().allMatch(name -> in(name).equals(first)))
        .orElseGet(() -> prefix + digest(String.join("/", fileNames), RUN_DIGITS));
  }

  private static String digest(String text, int digits) {
    UUID hash = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    return HexFormat.of().toHexDigits(hash.getLeastSignificantBits(), digits);
  }
}
