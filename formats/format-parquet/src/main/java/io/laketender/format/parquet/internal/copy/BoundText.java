package io.laketender.format.parquet.internal.copy;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns a plain-encoded bound into the text that DuckDB would cast it to. */
final class BoundText {
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final long MILLIS = 1_000;
  private static final long MICROS = 1_000_000;

  private BoundText() {}

  /** Null for the types that get no bounds in the catalog. */
  static @Nullable String of(Column leaf, byte[] bound) {
    return switch (ScalarType.of(leaf)) {
      case BOOLEAN -> Byte.toString(bound[0]);
      case INT8, INT16, INT32, INT64, UINT8, UINT16 -> Long.toString(number(bound));
      case UINT32 -> Integer.toUnsignedString((int) number(bound));
      case UINT64 -> Long.toUnsignedString(number(bound));
      case FLOAT32 -> floating(Float.toString(Float.intBitsToFloat((int) number(bound))));
      case FLOAT64 -> floating(Double.toString(Double.longBitsToDouble(number(bound))));
      case DECIMAL -> decimal(bound, ScalarType.parquetForm(leaf).orElseThrow().getScale());
      case DATE ->
          Math.abs(number(bound)) == Integer.MAX_VALUE
              ? infinity(number(bound))
              : date(number(bound));
      case TIME -> time(number(bound), MICROS);
      case TIMESTAMP, TIMESTAMP_US, TIMESTAMP_S -> timestamp(number(bound), MICROS, "");
      case TIMESTAMP_MS -> timestamp(number(bound), MILLIS, "");
      case TIMESTAMP_NS -> timestamp(number(bound), NANOS_PER_SECOND, "");
      case TIMESTAMPTZ -> timestamp(number(bound), MICROS, "+00");
      case TIMESTAMPTZ_NS -> timestamp(number(bound), NANOS_PER_SECOND, "+00");
      case VARCHAR, JSON -> text(bound);
      case BLOB -> HexFormat.of().withUpperCase().formatHex(bound);
      case UUID ->
          new UUID(ByteBuffer.wrap(bound).getLong(), ByteBuffer.wrap(bound).getLong(Long.BYTES))
              .toString();
      case INT128, UINT128, INTERVAL, TIMETZ, TIME_NS, NULL, VARIANT, GEOMETRY -> null;
    };
  }

  private static long number(byte[] bound) {
    ByteBuffer bytes = ByteBuffer.wrap(bound).order(LITTLE_ENDIAN);
    return bound.length == Integer.BYTES ? bytes.getInt() : bytes.getLong();
  }

  private static String decimal(byte[] bound, int scale) {
    BigInteger unscaled =
        bound.length > Long.BYTES ? new BigInteger(bound) : BigInteger.valueOf(number(bound));
    return new BigDecimal(unscaled, scale).toPlainString();
  }

  private static String floating(String java) {
    if (!java.contains("E")) {
      return java.replace("Infinity", "inf");
    }
    BigDecimal value = new BigDecimal(java).stripTrailingZeros();
    int exponent = value.precision() - value.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return value.setScale(Math.max(1, value.scale())).toPlainString();
    }
    return String.format(
        Locale.ROOT,
        "%se%+03d",
        value.movePointLeft(exponent).stripTrailingZeros().toPlainString(),
        exponent);
  }

  private static String date(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    int year = date.getYear();
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s",
        year > 0 ? year : 1 - year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        year > 0 ? "" : " (BC)");
  }

  private static String time(long ticks, long perSecond) {
    long seconds = ticks / perSecond;
    long nanos = (ticks % perSecond) * (NANOS_PER_SECOND / perSecond);
    return String.format(
            Locale.ROOT,
            "%02d:%02d:%02d.%09d",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60,
            nanos)
        .replaceFirst("\\.?0*$", "");
  }

  private static String timestamp(long ticks, long perSecond, String zone) {
    long perDay = perSecond * SECONDS_PER_DAY;
    return Math.abs(ticks) == Long.MAX_VALUE
        ? infinity(ticks)
        : date(Math.floorDiv(ticks, perDay))
            + " "
            + time(Math.floorMod(ticks, perDay), perSecond)
            + zone;
  }

  private static String infinity(long sign) {
    return sign < 0 ? "-infinity" : "infinity";
  }

  /** A bound that was cut inside a character has no text. */
  private static @Nullable String text(byte[] bound) {
    String text = new String(bound, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bound) ? text : null;
  }
}
