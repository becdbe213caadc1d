package io.laketender.table.ducklake.internal.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Compares bounds in the catalog's text form, wherever that can be done with certainty. */
final class Bounds {
  private static final Pattern NUMERIC_TYPE = Pattern.compile("u?int\\d+|float\\d+|decimal.*");
  private static final Pattern TEMPORAL_TYPE = Pattern.compile("date|time|timestamp.*");
  private static final Pattern FINITE_NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[+-]?\\d+)?");

  /** In UTC and within the years 1 to 9999, where the order of the text is that of time. */
  private static final Pattern PLAIN_MOMENT =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)? ?(\\d\\d:\\d\\d:\\d\\d(\\.\\d*[1-9])?(\\+00)?)?");

  /** Longer text may have been cut or rounded up, and then is no value of the table. */
  private static final int LONGEST_EXACT_TEXT = 250;

  private Bounds() {}

  /** False also if it is not known. */
  static boolean isBelow(String type, String one, String other) {
    if (NUMERIC_TYPE.matcher(type).matches()) {
      return both(FINITE_NUMBER, one, other)
          && new BigDecimal(one).compareTo(new BigDecimal(other)) < 0;
    }
    if (TEMPORAL_TYPE.matcher(type).matches()) {
      return both(PLAIN_MOMENT, one, other)
          && one.replace("+00", "").compareTo(other.replace("+00", "")) < 0;
    }
    byte[] first = one.getBytes(UTF_8);
    byte[] second = other.getBytes(UTF_8);
    return type.equals("varchar")
        && Math.max(first.length, second.length) <= LONGEST_EXACT_TEXT
        && Arrays.compareUnsigned(first, second) < 0;
  }

  private static boolean both(Pattern form, String one, String other) {
    return form.matcher(one).matches() && form.matcher(other).matches();
  }
}
