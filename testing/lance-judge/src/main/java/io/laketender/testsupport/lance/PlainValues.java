package io.laketender.testsupport.lance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/**
 * Turns Arrow data into values that compare with {@code equals}. A row is a list with a value per
 * column. Text is a string, bytes are a hexadecimal string, a list is a list, a struct is a map,
 * and a dictionary index is the value it stands for.
 */
public final class PlainValues {
  private PlainValues() {}

  /** Reads every remaining batch, and closes the reader. */
  public static List<List<@Nullable Object>> rows(ArrowReader reader) {
    try (reader) {
      return remainingRows(reader);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<List<@Nullable Object>> remainingRows(ArrowReader reader) throws IOException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (reader.loadNextBatch()) {
      rows.addAll(rows(reader.getVectorSchemaRoot(), reader));
    }
    return rows;
  }

  /** The rows of a batch that has no dictionary columns. */
  public static List<List<@Nullable Object>> rows(VectorSchemaRoot batch) {
    return rows(batch, new DictionaryProvider.MapDictionaryProvider());
  }

  /** The rows of a batch. */
  public static List<List<@Nullable Object>> rows(
      VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    List<FieldVector> columns = batch.getFieldVectors();
    List<List<@Nullable Object>> rows = new ArrayList<>(batch.getRowCount());
    for (int row = 0; row < batch.getRowCount(); row++) {
      @Nullable Object[] values = new Object[columns.size()];
      for (int column = 0; column < values.length; column++) {
        values[column] = value(columns.get(column), row, dictionaries);
      }
      rows.add(Arrays.asList(values));
    }
    return rows;
  }

  private static @Nullable Object value(
      ValueVector vector, int index, DictionaryProvider dictionaries) {
    if (vector.isNull(index)) {
      return null;
    }
    DictionaryEncoding encoding = vector.getField().getDictionary();
    if (encoding != null) {
      int key = Math.toIntExact(((BaseIntVector) vector).getValueAsLong(index));
      return value(dictionaries.lookup(encoding.getId()).getVector(), key, dictionaries);
    }
    if (vector instanceof StructVector struct) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      struct.forEach(child -> members.put(child.getName(), value(child, index, dictionaries)));
      return members;
    }
    if (vector instanceof BaseListVector list) {
      ValueVector items = list.getChildrenFromFields().get(0);
      return items(
          items, list.getElementStartIndex(index), list.getElementEndIndex(index), dictionaries);
    }
    if (vector instanceof LargeListVector list) {
      return items(
          list.getDataVector(),
          list.getElementStartIndex(index),
          list.getElementEndIndex(index),
          dictionaries);
    }
    return scalar(vector.getObject(index));
  }

  private static List<@Nullable Object> items(
      ValueVector items, long start, long end, DictionaryProvider dictionaries) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int item = Math.toIntExact(start); item < end; item++) {
      values.add(value(items, item, dictionaries));
    }
    return values;
  }

  private static Object scalar(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value instanceof Text ? value.toString() : value;
  }
}
