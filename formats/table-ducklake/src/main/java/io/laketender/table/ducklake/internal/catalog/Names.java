package io.laketender.table.ducklake.internal.catalog;

import static java.util.stream.Collectors.joining;

import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Dotted names as SQL writes them, in which a part may stand in double quotes. */
final class Names {
  private static final Pattern PART = Pattern.compile("\"(?:[^\"]|\"\")*+\"|[^.\"]+");
  private static final Pattern DOTTED = Pattern.compile("(?:%1$s)(?:\\.(?:%1$s))*".formatted(PART));

  private Names() {}

  static Optional<List<String>> parse(String text) {
    return DOTTED.matcher(text).matches()
        ? Optional.of(
            PART.matcher(text).results().map(MatchResult::group).map(Names::unquote).toList())
        : Optional.empty();
  }

  /** What a user may mean by a text: its parts, else one name that is just that text. */
  static List<List<String>> readings(String text) {
    return parse(text).map(parts -> List.of(parts, List.of(text))).orElse(List.of(List.of(text)));
  }

  /** Quotes only the parts that need it. */
  static String format(List<String> parts) {
    return parts.stream()
        .map(part -> part.matches("[^.\"]+") ? part : Sql.quote(part))
        .collect(joining("."));
  }

  /** Names ignore case, as in DuckDB. */
  static boolean same(List<String> one, List<String> other) {
    return format(one).equalsIgnoreCase(format(other));
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }
}
