package io.laketender.table.lance;

import static java.util.stream.Collectors.joining;

import io.laketender.core.option.ValueType;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The kinds of value that only Lance's options have. */
final class LanceValues {
  private static final String NONE = "none";
  private static final String STABLE_FILE_VERSION = "2.2";
  private static final ValueType<Long> FRAGMENT_ID = ValueType.count(0, 0xFFFF_FFFFL);
  private static final ValueType<Long> NOT_NEGATIVE = ValueType.count(0, Long.MAX_VALUE);
  // A backslash escapes the character after it, so that keys and values can hold anything.
  private static final Pattern PROPERTY =
      Pattern.compile("\\G((?:[^\\\\,=]|\\\\.)++)=((?:[^\\\\,]|\\\\.)*+)(?:,|\\z)", Pattern.DOTALL);

  static final ValueType<Long> POSITIVE = ValueType.count(1, Long.MAX_VALUE);
  static final ValueType<Long> BYTES =
      ValueType.SIZE.where(bytes -> bytes > 0, "it must be at least 1");
  static final ValueType<CompactionMode> MODE =
      ValueType.of("MODE", CompactionMode::parse, CompactionMode::spelling);
  static final ValueType<String> FILE_VERSION =
      ValueType.of("VERSION", LanceValues::fileVersion, version -> version);
  static final ValueType<OptionalLong> LIMIT_OR_NONE =
      ValueType.of(
          "N|none",
          LanceValues::limit,
          limit -> limit.isPresent() ? Long.toString(limit.getAsLong()) : NONE);
  static final ValueType<Set<Long>> FRAGMENT_IDS =
      ValueType.of(
          "ID,...",
          LanceValues::fragmentIds,
          ids -> ids.stream().sorted().map(String::valueOf).collect(joining(",")));
  static final ValueType<Map<String, String>> PROPERTIES =
      ValueType.of("KEY=VALUE,...", LanceValues::properties, LanceValues::formatProperties);

  private LanceValues() {}

  private static String fileVersion(String text) {
    String version = text.strip().toLowerCase(Locale.ROOT);
    return switch (version) {
      case "stable" -> STABLE_FILE_VERSION;
      case "legacy" -> "0.1";
      case "0.1", "2.0", "2.1", "2.2" -> version;
      default -> throw new IllegalArgumentException("expected 0.1, 2.0, 2.1, 2.2 or stable");
    };
  }

  private static OptionalLong limit(String text) {
    return text.strip().equalsIgnoreCase(NONE)
        ? OptionalLong.empty()
        : OptionalLong.of(NOT_NEGATIVE.parse(text));
  }

  private static Set<Long> fragmentIds(String text) {
    return Pattern.compile("[,\\s]+")
        .splitAsStream(text)
        .filter(id -> !id.isEmpty())
        .map(FRAGMENT_ID::parse)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static Map<String, String> properties(String text) {
    Map<String, String> properties = new HashMap<>();
    Matcher property = PROPERTY.matcher(text);
    for (int end = 0; end < text.length(); end = property.end()) {
      if (!property.find()) {
        throw new IllegalArgumentException("expected pairs such as job=nightly,owner=search");
      }
      properties.put(unescape(property.group(1)), unescape(property.group(2)));
    }
    return Map.copyOf(properties);
  }

  private static String formatProperties(Map<String, String> properties) {
    return new TreeMap<>(properties)
        .entrySet().stream()
            .map(pair -> escape(pair.getKey()) + "=" + escape(pair.getValue()))
            .collect(joining(","));
  }

  private static String escape(String text) {
    return text.replaceAll("[\\\\,=]", "\\\\$0");
  }

  private static String unescape(String text) {
    return text.replaceAll("(?s)\\\\(.)", "$1");
  }
}
