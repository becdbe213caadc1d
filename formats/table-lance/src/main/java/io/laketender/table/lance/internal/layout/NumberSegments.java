package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import io.laketender.table.lance.proto.NumberArray;
import io.laketender.table.lance.proto.NumberSegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Decodes and encodes the sequences of numbers in which Lance stores row ids.
 *
 * @see <a href="https://lance.org/format/table/row_id_lineage/#segment-encodings">Segment
 *     encodings</a>
 */
public final class NumberSegments {
  /** A wider gap costs more in a bitmap than a new segment does. */
  private static final int WIDEST_GAP = 256;

  /** Fewer ascending numbers than this are cheaper in an array than in a segment of their own. */
  private static final int SHORTEST_RANGE = 8;

  private NumberSegments() {}

  /** The numbers of a segment, produced lazily, since a damaged one may claim any length. */
  public static LongStream decode(NumberSegment segment) {
    return switch (segment.getFormCase()) {
      case RANGE -> LongStream.range(segment.getRange().getStart(), segment.getRange().getEnd());
      case RANGE_WITH_HOLES -> decode(segment.getRangeWithHoles());
      case RANGE_WITH_BITMAP -> decode(segment.getRangeWithBitmap());
      case SORTED_ARRAY -> decode(segment.getSortedArray());
      case ARRAY -> decode(segment.getArray());
      case FORM_NOT_SET -> throw new IllegalArgumentException("a segment is of an unknown form");
    };
  }

  /** Segments for distinct numbers in any order. */
  public static List<NumberSegment> encode(long[] numbers) {
    List<NumberSegment> segments = new ArrayList<>();
    int pending = 0;
    for (int start = 0, end; start < numbers.length; start = end) {
      end = endOfAscent(numbers, start);
      if (end - start >= SHORTEST_RANGE) {
        addArray(segments, Arrays.copyOfRange(numbers, pending, start));
        segments.add(ascending(Arrays.copyOfRange(numbers, start, end)));
        pending = end;
      }
    }
    addArray(segments, Arrays.copyOfRange(numbers, pending, numbers.length));
    return segments;
  }

  public static NumberSegment range(long start, long end) {
    return NumberSegment.newBuilder()
        .setRange(NumberSegment.Range.newBuilder().setStart(start).setEnd(end))
        .build();
  }

  private static LongStream decode(NumberSegment.RangeWithHoles range) {
    long[] holes = decode(range.getHoles()).sorted().toArray();
    return LongStream.range(range.getStart(), range.getEnd())
        .filter(number -> Arrays.binarySearch(holes, number) < 0);
  }

  private static LongStream decode(NumberSegment.RangeWithBitmap range) {
    return BitSet.valueOf(range.getBitmap().asReadOnlyByteBuffer()).stream()
        .mapToLong(offset -> range.getStart() + offset)
        .filter(number -> number < range.getEnd());
  }

  private static LongStream decode(NumberArray array) {
    return switch (array.getWidthCase()) {
      case BITS16 -> decode(array.getBits16(), Short.BYTES);
      case BITS32 -> decode(array.getBits32(), Integer.BYTES);
      case BITS64 -> decode(array.getBits64(), Long.BYTES);
      case WIDTH_NOT_SET -> throw new IllegalArgumentException("an array is of an unknown width");
    };
  }

  private static LongStream decode(NumberArray.Offsets array, int width) {
    ByteString bytes = array.getOffsets();
    return IntStream.range(0, bytes.size() / width)
        .mapToLong(
            index -> {
              long offset = 0;
              for (int i = width - 1; i >= 0; i--) {
                offset = offset << Byte.SIZE | Byte.toUnsignedLong(bytes.byteAt(index * width + i));
              }
              return array.getBase() + offset;
            });
  }

  private static int endOfAscent(long[] numbers, int start) {
    int end = start + 1;
    while (end < numbers.length
        && numbers[end] > numbers[end - 1]
        && numbers[end] - numbers[end - 1] <= WIDEST_GAP) {
      end++;
    }
    return end;
  }

  private static NumberSegment ascending(long[] numbers) {
    long start = numbers[0];
    long end = numbers[numbers.length - 1] + 1;
    int span = Math.toIntExact(end - start);
    if (span == numbers.length) {
      return range(start, end);
    }
    BitSet present = new BitSet(span);
    LongStream.of(numbers).forEach(number -> present.set((int) (number - start)));
    NumberSegment.Builder segment = NumberSegment.newBuilder();
    if (span - numbers.length < span / Integer.SIZE) {
      present.flip(0, span);
      NumberArray holes = array(present.stream().mapToLong(offset -> start + offset).toArray());
      segment.getRangeWithHolesBuilder().setStart(start).setEnd(end).setHoles(holes);
    } else {
      ByteString bitmap = ByteString.copyFrom(present.toByteArray());
      segment.getRangeWithBitmapBuilder().setStart(start).setEnd(end).setBitmap(bitmap);
    }
    return segment.build();
  }

  private static void addArray(List<NumberSegment> segments, long[] numbers) {
    if (numbers.length > 0) {
      segments.add(NumberSegment.newBuilder().setArray(array(numbers)).build());
    }
  }

  private static NumberArray array(long[] numbers) {
    long least = LongStream.of(numbers).min().orElseThrow();
    long spread = LongStream.of(numbers).max().orElseThrow() - least;
    NumberArray.Builder array = NumberArray.newBuilder();
    if (spread >>> Short.SIZE == 0) {
      return array.setBits16(offsets(numbers, least, Short.BYTES)).build();
    }
    if (spread >>> Integer.SIZE == 0) {
      return array.setBits32(offsets(numbers, least, Integer.BYTES)).build();
    }
    return array.setBits64(offsets(numbers, 0, Long.BYTES)).build();
  }

  private static NumberArray.Offsets offsets(long[] numbers, long base, int width) {
    byte[] bytes = new byte[numbers.length * width];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) ((numbers[i / width] - base) >>> (Byte.SIZE * (i % width)));
    }
    return NumberArray.Offsets.newBuilder()
        .setBase(base)
        .setOffsets(ByteString.copyFrom(bytes))
        .build();
  }
}
