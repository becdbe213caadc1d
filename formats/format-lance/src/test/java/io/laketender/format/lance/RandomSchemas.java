package io.laketender.format.lance;

import io.laketender.format.lance.internal.model.FileVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Random nestings of every type, with random encoding hints, as far as Lance can write them in a
 * file version. Decimals are left to the fixtures, because Lance aborts on buffers that Arrow Java
 * aligns to only 8 bytes.
 */
final class RandomSchemas {
  private static final ArrowType INT32 = new ArrowType.Int(32, true);
  private static final ArrowType FLOAT32 =
      new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
  private static final List<ArrowType> NUMBERS =
      List.of(
          new ArrowType.Int(8, true),
          new ArrowType.Int(16, false),
          INT32,
          new ArrowType.Int(64, true),
          new ArrowType.FloatingPoint(FloatingPointPrecision.HALF),
          FLOAT32,
          new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
  private static final List<ArrowType> OTHERS =
      List.of(
          ArrowType.Bool.INSTANCE,
          new ArrowType.Date(DateUnit.DAY),
          new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC"),
          new ArrowType.Duration(TimeUnit.NANOSECOND),
          new ArrowType.FixedSizeBinary(16),
          new ArrowType.FixedSizeBinary(3),
          new ArrowType.FixedSizeBinary(300));
  private static final List<ArrowType> VARYING =
      List.of(
          ArrowType.Utf8.INSTANCE,
          ArrowType.Utf8.INSTANCE,
          ArrowType.LargeUtf8.INSTANCE,
          ArrowType.Binary.INSTANCE,
          ArrowType.LargeBinary.INSTANCE);

  private final Random random;
  private final FileVersion version;

  RandomSchemas(Random random, FileVersion version) {
    this.random = random;
    this.version = version;
  }

  Schema schema() {
    return new Schema(members(2 + random.nextInt(3), 0));
  }

  private List<Field> members(int count, int depth) {
    return IntStream.range(0, count)
        .mapToObj(i -> sometimesRequired(field("f" + i, depth)))
        .toList();
  }

  private Field sometimesRequired(Field field) {
    boolean nullable =
        field.isNullable() && (field.getType() instanceof ArrowType.Null || random.nextInt(4) > 0);
    return new Field(
        field.getName(),
        new FieldType(nullable, field.getType(), null, field.getMetadata()),
        field.getChildren());
  }

  private Field field(String name, int depth) {
    return switch (random.nextInt(depth >= 3 ? 6 : 12)) {
      case 0, 1 -> hinted(name, pick(NUMBERS));
      case 2 ->
          nested(
              name,
              (depth == 0 || name.equals("item")) && random.nextInt(6) == 0
                  ? ArrowType.Null.INSTANCE
                  : pick(OTHERS));
      case 3, 4 -> hinted(name, pick(VARYING));
      case 5 ->
          nested(
              name,
              new ArrowType.FixedSizeList(pick(List.of(1, 3, 80))),
              nested("item", random.nextInt(6) == 0 ? ArrowType.Bool.INSTANCE : pick(NUMBERS)));
      case 6, 7 -> nested(name, ArrowType.List.INSTANCE, field("item", depth + 1));
      case 8 -> nested(name, ArrowType.LargeList.INSTANCE, field("item", depth + 1));
      case 9, 10 ->
          new Field(
              name,
              FieldType.nullable(ArrowType.Struct.INSTANCE),
              members(1 + random.nextInt(2), depth + 1));
      default -> depth > 0 && !version.isStructural() ? hinted(name, INT32) : special(name, depth);
    };
  }

  private Field special(String name, int depth) {
    int choice = version == FileVersion.V2_2 ? random.nextInt(4) : 0;
    if (choice == 2) {
      Field entries =
          new Field(
              "entries",
              FieldType.notNullable(ArrowType.Struct.INSTANCE),
              List.of(
                  Field.notNullable("key", ArrowType.Utf8.INSTANCE), field("value", depth + 2)));
      return nested(name, new ArrowType.Map(false), entries);
    }
    if (choice == 3 && depth == 0) {
      return nested(
          name,
          new ArrowType.FixedSizeList(3),
          nested(
              "item",
              ArrowType.Struct.INSTANCE,
              nested("x", INT32),
              hinted("s", ArrowType.Utf8.INSTANCE)));
    }
    List<Field> members =
        List.of(
            Field.notNullable("x", pick(NUMBERS)),
            Field.notNullable("y", choice == 1 && depth == 0 ? pick(VARYING) : FLOAT32));
    return new Field(
        name,
        new FieldType(false, ArrowType.Struct.INSTANCE, null, Map.of("packed", "true")),
        members);
  }

  private Field hinted(String name, ArrowType type) {
    Map<String, String> hints = new HashMap<>();
    if (random.nextInt(3) == 0) {
      hints.put(
          "lance-encoding:compression",
          pick(
              VARYING.contains(type) && version.isStructural()
                  ? List.of("zstd", "lz4", "none", "fsst")
                  : List.of("zstd", "lz4", "none")));
    }
    if (random.nextInt(8) == 0) {
      hints.put("lance-encoding:structural-encoding", "fullzip");
    }
    return new Field(name, new FieldType(true, type, null, hints), List.of());
  }

  private static Field nested(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
