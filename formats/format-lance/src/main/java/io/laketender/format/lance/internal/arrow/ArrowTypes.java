package io.laketender.format.lance.internal.arrow;

import io.laketender.core.UnsupportedTableException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Translates between the type names of Lance and the Arrow types that have no children. */
public final class ArrowTypes {
  private static final Map<String, TimeUnit> UNITS =
      Map.of(
          "s",
          TimeUnit.SECOND,
          "ms",
          TimeUnit.MILLISECOND,
          "us",
          TimeUnit.MICROSECOND,
          "ns",
          TimeUnit.NANOSECOND);
  private static final Map<String, ArrowType> FIXED_NAMES = fixedNames();

  private ArrowTypes() {}

  public static ArrowType toArrow(String name) {
    ArrowType fixed = FIXED_NAMES.get(name);
    if (fixed != null) {
      return fixed;
    }
    String[] parts = name.split(":", name.startsWith("timestamp") ? 3 : -1);
    return switch (parts[0]) {
      case "json" -> ArrowType.LargeBinary.INSTANCE;
      case "lance.bfloat16" -> new ArrowType.FixedSizeBinary(2);
      case "list.struct" -> ArrowType.List.INSTANCE;
      case "large_list.struct" -> ArrowType.LargeList.INSTANCE;
      case "fixed_size_binary" -> new ArrowType.FixedSizeBinary(Integer.parseInt(parts[1]));
      case "decimal" ->
          new ArrowType.Decimal(
              Integer.parseInt(parts[2]), Integer.parseInt(parts[3]), Integer.parseInt(parts[1]));
      case "timestamp" ->
          new ArrowType.Timestamp(UNITS.get(parts[1]), parts[2].equals("-") ? null : parts[2]);
      default -> throw new UnsupportedTableException("the type '" + name + "' is not supported");
    };
  }

  public static String toLance(ArrowType type) {
    if (type instanceof ArrowType.FixedSizeBinary binary) {
      return "fixed_size_binary:" + binary.getByteWidth();
    }
    if (type instanceof ArrowType.Decimal decimal) {
      return "decimal:"
          + decimal.getBitWidth()
          + ":"
          + decimal.getPrecision()
          + ":"
          + decimal.getScale();
    }
    if (type instanceof ArrowType.Timestamp timestamp) {
      return "timestamp:"
          + nameOf(UNITS, timestamp.getUnit())
          + ":"
          + Objects.requireNonNullElse(timestamp.getTimezone(), "-");
    }
    return nameOf(FIXED_NAMES, type);
  }

  private static <T> String nameOf(Map<String, T> names, T value) {
    return names.entrySet().stream()
        .filter(entry -> entry.getValue().equals(value))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(() -> new UnsupportedTableException("Lance has no type for " + value));
  }

  private static Map<String, ArrowType> fixedNames() {
    Map<String, ArrowType> types = new HashMap<>();
    types.put("null", ArrowType.Null.INSTANCE);
    types.put("bool", ArrowType.Bool.INSTANCE);
    for (int bits = 8; bits <= 64; bits *= 2) {
      types.put("int" + bits, new ArrowType.Int(bits, true));
      types.put("uint" + bits, new ArrowType.Int(bits, false));
    }
    types.put("halffloat", new ArrowType.FloatingPoint(FloatingPointPrecision.HALF));
    types.put("float", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    types.put("double", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
    types.put("string", ArrowType.Utf8.INSTANCE);
    types.put("large_string", ArrowType.LargeUtf8.INSTANCE);
    types.put("binary", ArrowType.Binary.INSTANCE);
    types.put("large_binary", ArrowType.LargeBinary.INSTANCE);
    types.put("date32:day", new ArrowType.Date(DateUnit.DAY));
    types.put("date64:ms", new ArrowType.Date(DateUnit.MILLISECOND));
    UNITS.forEach(
        (name, unit) -> {
          int bits = unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? 32 : 64;
          types.put("time" + bits + ":" + name, new ArrowType.Time(unit, bits));
          types.put("duration:" + name, new ArrowType.Duration(unit));
        });
    types.put("struct", ArrowType.Struct.INSTANCE);
    types.put("list", ArrowType.List.INSTANCE);
    types.put("large_list", ArrowType.LargeList.INSTANCE);
    types.put("map", new ArrowType.Map(false));
    return Map.copyOf(types);
  }
}
