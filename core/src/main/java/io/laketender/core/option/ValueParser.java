package io.laketender.core.option;

import java.util.Locale;

/** What all values that people type have in common. */
final class ValueParser {
  // Far above any real value; it bounds the work of the parsers.
  private static final int MAX_LENGTH = 200;

  private ValueParser() {}

  /** The text with single plain spaces inside and none around, whatever it was pasted from. */
  static String tidy(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("it is longer than " + MAX_LENGTH + " characters");
    }
    return text.replaceAll("[\\h\\v]+", " ").strip();
  }

  static boolean bool(String text) {
    return switch (tidy(text).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw new IllegalArgumentException("expected true or false");
    };
  }
}
