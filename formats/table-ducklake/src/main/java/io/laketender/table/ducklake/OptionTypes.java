package io.laketender.table.ducklake;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.laketender.core.option.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The kinds of value that only DuckLake's options have. */
final class OptionTypes {
  /** A comma starts another pair only before {@code KEY=}, so that values may hold commas. */
  private static final Pattern NEXT_PAIR = Pattern.compile(",(?=[^,=]+=)");

  static final ValueType<Map<String, String>> PARTITION =
      ValueType.of(
          "KEY=VALUE",
          OptionTypes::pairs,
          pairs ->
              new TreeMap<>(pairs)
                  .entrySet().stream()
                      .map(pair -> pair.getKey() + "=" + pair.getValue())
                      .collect(joining(",")));

  static final ValueType<Set<Long>> SNAPSHOT_IDS =
      ValueType.of(
          "N,N",
          OptionTypes::snapshotIds,
          ids -> ids.stream().sorted().map(String::valueOf).collect(joining(",")));

  private OptionTypes() {}

  static <E extends Enum<E>> ValueType<E> choice(Class<E> type) {
    List<E> choices = List.of(type.getEnumConstants());
    String expected =
        "expected one of " + choices.stream().map(OptionTypes::spelling).collect(joining(", "));
    return ValueType.of(
        "STEP",
        text ->
            choices.stream()
                .filter(choice -> spelling(choice).equalsIgnoreCase(text.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(expected)),
        OptionTypes::spelling);
  }

  private static String spelling(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Map<String, String> pairs(String text) {
    Map<String, String> pairs = new TreeMap<>();
    for (String pair : NEXT_PAIR.split(text, -1)) {
      int equals = pair.indexOf('=');
      if (equals < 1
          || pairs.put(pair.substring(0, equals).strip(), pair.substring(equals + 1)) != null) {
        throw new IllegalArgumentException("expected KEY=VALUE, once for each key");
      }
    }
    return Map.copyOf(pairs);
  }

  private static Set<Long> snapshotIds(String text) {
    ValueType<Long> id = ValueType.count(0, Long.MAX_VALUE);
    return Arrays.stream(text.strip().replaceAll("^\\[|]$", "").split(",", -1))
        .map(id::parse)
        .collect(toSet());
  }
}
