package io.laketender.table.ducklake.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compares bounds in the catalog's text form, wherever that can be done with certainty. */
public final class Bounds {
  private static final Pattern NUMERIC_TYPE = Pattern.compile("u?int\\d+|float\\d+|decimal.*");
  private static final Pattern TEMPORAL_TYPE = Pattern.compile("date|time|timestamp.*");
  private static final Pattern FINITE_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[+-]?\\d+)?");

  private static final Pattern HEXADECIMAL = Pattern.compile("[-\\p{XDigit}]*");

  /** In UTC and within the years 1 to 9999, where the order of the text is that of time. */
  private static final Pattern PLAIN_MOMENT =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)? ?(\\d\\d:\\d\\d:\\d\\d(\\.\\d*[1-9])?(\\+00)?)?");

  /** Longer text may have been cut or rounded up, and then is no value of the table. */
  private static final int LONGEST_EXACT_TEXT = 250;

  private Bounds() {}

  /** How values of this type compare, if that is known for all of these. */
  public static Optional<Comparator<String>> orderOf(String type, Collection<String> texts) {
    if (NUMERIC_TYPE.matcher(type).matches()) {
      return ifAll(FINITE_NUMBER, texts, Comparator.comparing(BigDecimal::new));
    }
    if (TEMPORAL_TYPE.matcher(type).matches()) {
      return ifAll(PLAIN_MOMENT, texts, Comparator.comparing(text -> text.replace("+00", "")));
    }
    return switch (type) {
      case "varchar", "json" ->
          Optional.of(Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned));
      case "uuid", "blob" -> ifAll(HEXADECIMAL, texts, String.CASE_INSENSITIVE_ORDER);
      default -> Optional.empty();
    };
  }

  /** False also if it is not known, or if either may be no value of the table. */
  public static boolean isBelow(String type, String one, String other) {
    boolean exact =
        !List.of("json", "uuid", "blob").contains(type)
            && (!type.equals("varchar")
                || Math.max(one.getBytes(UTF_8).length, other.getBytes(UTF_8).length)
                    <= LONGEST_EXACT_TEXT);
    return exact
        && orderOf(type, List.of(one, other))
            .filter(order -> order.compare(one, other) < 0)
            .isPresent();
  }

  private static Optional<Comparator<String>> ifAll(
      Pattern form, Collection<String> texts, Comparator<String> order) {
    return Optional.of(order).filter(any -> texts.stream().allMatch(form.asMatchPredicate()));
  }
}
