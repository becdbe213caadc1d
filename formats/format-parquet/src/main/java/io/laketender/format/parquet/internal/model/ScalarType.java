package io.laketender.format.parquet.internal.model;

import io.laketender.core.UnsupportedTableException;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.jspecify.annotations.Nullable;

/** DuckLake's types without children, with their names in DuckDB and their Parquet forms. */
public enum ScalarType {
  BOOLEAN("BOOLEAN", Type.BOOLEAN, null),
  INT8("TINYINT", Type.INT32, ConvertedType.INT_8),
  INT16("SMALLINT", Type.INT32, ConvertedType.INT_16),
  INT32("INTEGER", Type.INT32, ConvertedType.INT_32),
  INT64("BIGINT", Type.INT64, ConvertedType.INT_64),
  UINT8("UTINYINT", Type.INT32, ConvertedType.UINT_8),
  UINT16("USMALLINT", Type.INT32, ConvertedType.UINT_16),
  UINT32("UINTEGER", Type.INT32, ConvertedType.UINT_32),
  UINT64("UBIGINT", Type.INT64, ConvertedType.UINT_64),
  FLOAT32("FLOAT", Type.FLOAT, null),
  FLOAT64("DOUBLE", Type.DOUBLE, null),
  INT128("HUGEINT", Type.DOUBLE, null),
  UINT128("UHUGEINT", Type.DOUBLE, null),
  DECIMAL("DECIMAL", Type.FIXED_LEN_BYTE_ARRAY, ConvertedType.DECIMAL),
  DATE("DATE", Type.INT32, ConvertedType.DATE),
  TIME("TIME", Type.INT64, ConvertedType.TIME_MICROS),
  TIME_NS("TIME_NS", null, null),
  TIMETZ("TIMETZ", Type.INT64, ConvertedType.TIME_MICROS),
  TIMESTAMP("TIMESTAMP", Type.INT64, ConvertedType.TIMESTAMP_MICROS),
  TIMESTAMP_US("TIMESTAMP", Type.INT64, ConvertedType.TIMESTAMP_MICROS),
  TIMESTAMP_S("TIMESTAMP_S", Type.INT64, ConvertedType.TIMESTAMP_MICROS),
  TIMESTAMP_MS("TIMESTAMP_MS", Type.INT64, ConvertedType.TIMESTAMP_MILLIS),
  TIMESTAMP_NS("TIMESTAMP_NS", Type.INT64, null),
  TIMESTAMPTZ("TIMESTAMPTZ", Type.INT64, ConvertedType.TIMESTAMP_MICROS),
  TIMESTAMPTZ_NS("TIMESTAMPTZ_NS", Type.INT64, null),
  INTERVAL("INTERVAL", Type.FIXED_LEN_BYTE_ARRAY, ConvertedType.INTERVAL),
  VARCHAR("VARCHAR", Type.BYTE_ARRAY, ConvertedType.UTF8),
  JSON("JSON", Type.BYTE_ARRAY, ConvertedType.JSON),
  BLOB("BLOB", Type.BYTE_ARRAY, null),
  UUID("UUID", Type.FIXED_LEN_BYTE_ARRAY, null),
  NULL("\"NULL\"", Type.INT32, null),
  VARIANT("VARIANT", null, null),
  GEOMETRY("GEOMETRY", null, null);

  private static final Pattern DECIMAL_TEXT =
      Pattern.compile("decimal\\((\\d{1,2}), ?(\\d{1,2})\\)");
  private static final int MOST_INT32_DIGITS = 9;
  private static final int MOST_INT64_DIGITS = 18;

  private final String sqlName;

  /** Null for the types whose Parquet form is left to DuckDB. */
  private final @Nullable Type physical;

  private final @Nullable ConvertedType converted;

  ScalarType(String sqlName, @Nullable Type physical, @Nullable ConvertedType converted) {
    this.sqlName = sqlName;
    this.physical = physical;
    this.converted = converted;
  }

  public static ScalarType of(Column leaf) {
    if (DECIMAL_TEXT.matcher(leaf.type()).matches()) {
      return DECIMAL;
    }
    return Stream.of(values())
        .filter(type -> type != DECIMAL && type.name().equalsIgnoreCase(leaf.type()))
        .findFirst()
        .orElseThrow(
            () ->
                new UnsupportedTableException(
                    "column %s has the unknown type %s; upgrade Laketender"
                        .formatted(leaf.name(), leaf.type())));
  }

  public static String sqlName(Column leaf) {
    ScalarType type = of(leaf);
    return type == DECIMAL ? leaf.type() : type.sqlName;
  }

  /** Whether some values change on their way into Parquet. */
  public boolean isLossy() {
    return this == INT128
        || this == UINT128
        || this == INTERVAL
        || this == TIMETZ
        || this == TIME_NS;
  }

  /** The form in which DuckDB writes this leaf, without name, id or repetition. */
  public static Optional<SchemaElement> parquetForm(Column leaf) {
    ScalarType type = of(leaf);
    if (type.physical == null) {
      return Optional.empty();
    }
    SchemaElement form =
        new SchemaElement().setType(type.physical).setConverted_type(type.converted);
    TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
    return Optional.of(
        switch (type) {
          case DECIMAL -> decimal(leaf, form);
          case TIME, TIMETZ ->
              form.setLogicalType(LogicalType.TIME(new TimeType(type == TIMETZ, micros)));
          case TIMESTAMP, TIMESTAMP_US, TIMESTAMP_S, TIMESTAMPTZ ->
              timestamp(form, type == TIMESTAMPTZ, micros);
          case TIMESTAMP_MS -> timestamp(form, false, TimeUnit.MILLIS(new MilliSeconds()));
          case NULL -> form.setLogicalType(LogicalType.UNKNOWN(new NullType()));
          case TIMESTAMP_NS, TIMESTAMPTZ_NS ->
              timestamp(form, type == TIMESTAMPTZ_NS, TimeUnit.NANOS(new NanoSeconds()));
          case INTERVAL -> form.setType_length(12);
          case UUID -> form.setType_length(16).setLogicalType(LogicalType.UUID(new UUIDType()));
          case JSON -> form.setLogicalType(LogicalType.JSON(new JsonType()));
          default -> form;
        });
  }

  /** The catalog's name for the type that DuckDB writes in this form. */
  public static Optional<String> nameOf(SchemaElement form) {
    return Stream.of(values())
        .map(
            type ->
                type == DECIMAL
                    ? "decimal(%d,%d)".formatted(form.getPrecision(), form.getScale())
                    : type.name().toLowerCase(Locale.ROOT))
        .filter(
            name ->
                parquetForm(Column.of(0, "", name))
                    .filter(known -> ParquetSchema.sameType(known, form))
                    .isPresent())
        .findFirst();
  }

  private static SchemaElement timestamp(SchemaElement form, boolean utc, TimeUnit unit) {
    return form.setLogicalType(LogicalType.TIMESTAMP(new TimestampType(utc, unit)));
  }

  private static SchemaElement decimal(Column leaf, SchemaElement form) {
    var digits = DECIMAL_TEXT.matcher(leaf.type()).results().findFirst().orElseThrow();
    int precision = Integer.parseInt(digits.group(1));
    int scale = Integer.parseInt(digits.group(2));
    form.setPrecision(precision)
        .setScale(scale)
        .setLogicalType(LogicalType.DECIMAL(new DecimalType(scale, precision)));
    return precision > MOST_INT64_DIGITS
        ? form.setType_length(16)
        : form.setType(precision > MOST_INT32_DIGITS ? Type.INT64 : Type.INT32);
  }
}
