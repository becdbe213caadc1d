package io.laketender.index.lance.internal.segment;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One Lance file of a segment, read a flat column at a time. */
public final class SegmentFile {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final int FOOTER_BYTES = 40;
  private static final int BUFFER_TABLE_AT = 16;
  private static final int BUFFER_COUNT_AT = 24;
  private static final int TABLE_ENTRY_BYTES = 16;

  private final ObjectStore store;
  private final OpenFile file;

  SegmentFile(ObjectStore store, ObjectInfo info) {
    this.store = store;
    this.file = OpenFile.open(store, info.location(), info.size());
  }

  Location location() {
    return file.location();
  }

  long rows() {
    return file.summary().getRows();
  }

  public OpenFile opened() {
    return file;
  }

  boolean hasColumn(String name) {
    return file.summary().getSchema().getFieldsList().stream()
        .anyMatch(field -> field.getName().equals(name));
  }

  Optional<String> metadata(String key) {
    return Optional.ofNullable(file.summary().getSchema().getMetadataMap().get(key))
        .map(ByteString::toStringUtf8);
  }

  JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new DamagedFileException(file.location(), "its metadata is not JSON", e);
    }
  }

  void require(boolean sound, String otherwise) {
    if (!sound) {
      throw new DamagedFileException(file.location(), otherwise);
    }
  }

  /** The number that the metadata has under this key. */
  public Optional<BigDecimal> number(String key) {
    Optional<String> text = metadata(key);
    require(
        text.orElse("0").matches("[0-9]+(\\.[0-9]+)?([eE]-?[0-9]{1,3})?"), "it has a bad " + key);
    return text.map(BigDecimal::new);
  }

  /** Parses the global buffer whose number the metadata has under this key. */
  <T> Optional<T> buffer(String key, Function<Slice, T> parser) {
    return number(key)
        .map(
            number ->
                file.reading(
                    () -> parser.apply(file.extraBuffers().get(number.intValueExact() - 1))));
  }

  /** Where the first global buffer begins. From there on lies all that is not a row. */
  public long outlineStart() {
    ByteBuffer table = bufferTable();
    long start =
        IntStream.range(0, table.limit() / TABLE_ENTRY_BYTES)
            .mapToLong(entry -> table.getLong(entry * TABLE_ENTRY_BYTES))
            .min()
            .orElseThrow();
    require(start >= 0, "a buffer lies outside it");
    return start;
  }

  long[] numbers(String column) {
    LongStream.Builder numbers = LongStream.builder();
    forEachNumber(column, numbers);
    return numbers.build().toArray();
  }

  void forEachNumber(String column, LongConsumer action) {
    scan(column, (values, slot) -> action.accept(values.integer(slot)));
  }

  void forEachValue(String column, Consumer<Slice> action) {
    scan(column, (values, slot) -> action.accept(values.slice(slot, slot + 1)));
  }

  private void scan(String column, ObjIntConsumer<Values> action) {
    file.reading(
        () -> {
          scan(cursor(column), action);
          return column;
        });
  }

  private RowCursor cursor(String column) {
    List<FieldRecord> fields = file.summary().getSchema().getFieldsList();
    FieldRecord field =
        fields.stream()
            .filter(each -> each.getParentId() < 0 && each.getName().equals(column))
            .findFirst()
            .orElseThrow(
                () ->
                    new IndexSkippedException(
                        "%s has no column %s".formatted(file.location(), column)));
    // From file version 2.1 on, a field with children has no column of its own.
    List<FieldRecord> stored =
        fields.stream()
            .filter(
                each ->
                    !file.version().isStructural()
                        || fields.stream().noneMatch(child -> child.getParentId() == each.getId()))
            .toList();
    DataFile entry =
        new DataFile(
            file.location(),
            file.bytes().size(),
            file.version(),
            List.of(field.getId()),
            List.of(stored.indexOf(field)));
    Leaf leaf = TableSchema.of(SchemaRecord.newBuilder().addFields(field).build()).leaves().get(0);
    OpenFragment open = new OpenFragment(StoredFragment.of(0, rows(), entry), List.of(leaf), store);
    return new RowCursor(leaf, open.read(leaf));
  }

  private void scan(RowCursor cursor, ObjIntConsumer<Values> action) {
    for (long left = rows(); left > 0; ) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the index build was cancelled");
      }
      Rows batch = cursor.take(Math.min(left, cursor.available()));
      batch.forEachValid(slot -> action.accept(batch.values(), slot));
      left -= batch.count();
    }
  }

  private ByteBuffer bufferTable() {
    ByteBuffer footer = read(file.bytes().size() - FOOTER_BYTES, FOOTER_BYTES);
    return read(
        footer.getLong(BUFFER_TABLE_AT), (long) footer.getInt(BUFFER_COUNT_AT) * TABLE_ENTRY_BYTES);
  }

  private ByteBuffer read(long position, long length) {
    return file.reading(() -> file.bytes().read(position, length))
        .asBuffer()
        .slice()
        .order(ByteOrder.LITTLE_ENDIAN);
  }
}
