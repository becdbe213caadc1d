package io.laketender.simulation;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.DataFileWriter;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.DeletionFile;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads and writes the files of a Lance table whose columns are all integers. A column's number is
 * its field id. Manifests are handled without the adapter under test.
 */
final class LanceFiles {
  static final Location TABLE = new Location(Simulation.SCHEME, "bucket", "table.lance");

  private static final int FOOTER_BYTES = 16;

  private final InMemoryStore store;
  private final Map<ObjectInfo, Manifest> manifests = new HashMap<>();
  private final Map<ObjectInfo, List<Row>> dataFiles = new HashMap<>();

  LanceFiles(InMemoryStore store) {
    this.store = store;
  }

  static Location manifestOf(long version) {
    return TABLE.resolve("_versions/" + Long.toUnsignedString(~version) + ".manifest");
  }

  static Location locationOf(FileEntry file) {
    return TABLE.resolve("data/" + file.getPath());
  }

  static Location deletionsOf(DataFragment fragment) {
    DeletionFile file = fragment.getDeletionFile();
    return TABLE.resolve(
        "_deletions/%d-%d-%d.bin".formatted(fragment.getId(), file.getReadVersion(), file.getId()));
  }

  static FieldRecord field(int column) {
    return FieldRecord.newBuilder()
        .setId(column)
        .setParentId(-1)
        .setName("c" + column)
        .setLogicalType("int64")
        .setNullable(true)
        .setLegacyEncoding(1)
        .build();
  }

  static List<Integer> columns(Manifest manifest) {
    return manifest.getFieldsList().stream()
        .map(field -> Unchecked.get(() -> FieldRecord.parseFrom(field)).getId())
        .toList();
  }

  NavigableSet<Long> versions() {
    return store
        .list(TABLE.resolve("_versions"))
        .map(file -> ~Long.parseUnsignedLong(file.location().name().replace(".manifest", "")))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  Manifest manifest(long version) {
    return manifests.computeIfAbsent(
        require(manifestOf(version)),
        file -> {
          ByteBuffer bytes =
              ByteBuffer.wrap(store.readAll(file.location())).order(ByteOrder.LITTLE_ENDIAN);
          int position = (int) bytes.getLong(bytes.limit() - FOOTER_BYTES);
          return Unchecked.get(
              () ->
                  Manifest.parseFrom(
                      bytes.slice(position + Integer.BYTES, bytes.getInt(position))));
        });
  }

  void put(Manifest manifest) {
    byte[] message = manifest.toByteArray();
    ByteBuffer file = ByteBuffer.allocate(Integer.BYTES + message.length + FOOTER_BYTES);
    file.order(ByteOrder.LITTLE_ENDIAN).putInt(message.length).put(message);
    file.putLong(0).putShort((short) 0).putShort((short) 2).put(new byte[] {'L', 'A', 'N', 'C'});
    store.put(manifestOf(manifest.getVersion()), file.array());
  }

  /** A fragment's rows by offset, deleted ones included. */
  List<Row> rows(DataFragment fragment, List<Integer> columns) {
    List<Map<Integer, Long>> rows =
        Stream.<Map<Integer, Long>>generate(HashMap::new)
            .limit(fragment.getPhysicalRows())
            .toList();
    for (FileEntry file : fragment.getFilesList()) {
      List<Row> stored =
          dataFiles.computeIfAbsent(require(locationOf(file)), found -> decode(file, rows.size()));
      for (int column : file.getFieldsList().stream().filter(columns::contains).toList()) {
        for (int offset = 0; offset < rows.size(); offset++) {
          Long value = stored.get(offset).values().get(column);
          rows.get(offset).compute(column, (same, none) -> value);
        }
      }
    }
    return rows.stream().map(Row::new).toList();
  }

  RoaringBitmap deleted(DataFragment fragment) {
    RoaringBitmap deleted = new RoaringBitmap();
    if (fragment.hasDeletionFile()) {
      Unchecked.run(
          () -> deleted.deserialize(ByteBuffer.wrap(store.readAll(deletionsOf(fragment)))));
    }
    return deleted;
  }

  FileEntry write(List<Row> rows, List<Integer> columns, FileVersion version) {
    SchemaRecord schema = schema(columns);
    try (VectorSchemaRoot batch =
            VectorSchemaRoot.create(ArrowSchemas.toArrow(schema), LanceJudge.ALLOCATOR);
        DataFileWriter writer = new DataFileWriter(schema, version, store, TABLE.resolve("data"))) {
      for (int offset = 0; offset < rows.size(); offset++) {
        for (var cell : rows.get(offset).only(columns).values().entrySet()) {
          ((BigIntVector) batch.getVector("c" + cell.getKey())).setSafe(offset, cell.getValue());
        }
      }
      batch.setRowCount(rows.size());
      writer.write(batch);
      return StoredFragments.entryOf(writer.finish()).getFiles(0);
    }
  }

  ObjectInfo require(Location file) {
    return store.stat(file).orElseThrow(() -> new AssertionError(file + " is needed but missing"));
  }

  static Row row(List<Integer> columns, List<Object> values) {
    Row row = new Row(Map.of());
    for (int index = 0; index < columns.size(); index++) {
      row = row.with(columns.get(index), (Long) values.get(index));
    }
    return row;
  }

  private List<Row> decode(FileEntry file, long rows) {
    List<Integer> columns = file.getFieldsList().stream().filter(column -> column >= 0).toList();
    DataFile stored =
        new DataFile(
            locationOf(file),
            file.getSizeBytes(),
            FileVersion.of(file.getMajorVersion(), file.getMinorVersion()).orElseThrow(),
            file.getFieldsList(),
            file.getColumnIndicesList());
    List<Leaf> leaves = TableSchema.of(schema(columns)).leaves();
    OpenFragment fragment = new OpenFragment(StoredFragment.of(0, rows, stored), leaves, store);
    List<Rows> cells =
        leaves.stream().map(leaf -> new RowCursor(leaf, fragment.read(leaf)).take(rows)).toList();
    return IntStream.range(0, Math.toIntExact(rows))
        .mapToObj(offset -> cells.stream().<Object>map(column -> cell(column, offset)).toList())
        .map(values -> row(columns, values))
        .toList();
  }

  private static @Nullable Long cell(Rows column, int offset) {
    return column.definition().get(offset) == 0 ? column.values().integer(offset) : null;
  }

  private static SchemaRecord schema(List<Integer> columns) {
    return SchemaRecord.newBuilder()
        .addAllFields(columns.stream().map(LanceFiles::field).toList())
        .build();
  }
}
