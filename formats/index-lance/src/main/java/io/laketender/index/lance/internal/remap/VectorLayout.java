package io.laketender.index.lance.internal.remap;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowCursor;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.write.LeafWriter;
import io.laketender.index.lance.internal.proto.Partitions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Coded vectors beside their addresses, partition by partition, and a second file with the
 * centroids and any graph. A graph names vectors by position, so then deleted rows keep their
 * places, as they do beside codes whose arrangement is not known.
 */
final class VectorLayout implements SegmentLayout {
  private static final Pattern FILES = Pattern.compile("(auxiliary|index)\\.idx");
  private static final Pattern KNOWN_TYPE =
      Pattern.compile(".*\"type\" *: *\"IVF_(HNSW_)?(FLAT|PQ|SQ|RQ)\".*", Pattern.DOTALL);
  private static final String ADDRESSES = "_rowid";

  private final IndexFileReader storage;
  private final Leaf addresses;
  private final int partitionsBuffer;
  private final Map<Leaf, CodeOrder> codes = new LinkedHashMap<>();
  private final boolean keepsPlaces;

  VectorLayout(SegmentFolder folder) {
    folder.requireNames(FILES);
    storage = folder.openOnly("auxiliary.idx").requireFlat();
    addresses = storage.addressColumn(ADDRESSES);
    IndexFileReader search = folder.openOnly("index.idx");
    String type = search.metadata("lance:index").orElse("none");
    search.require(KNOWN_TYPE.matcher(type).matches(), "the type " + type);
    search.require(!search.columnNames().contains(ADDRESSES), "row addresses");
    Optional<Integer> buffer = storage.bufferNamedBy("lance:ivf");
    storage.require(buffer.isPresent(), "no partitions");
    partitionsBuffer = buffer.orElseThrow();
    String quantizer = storage.metadata("storage_metadata").orElse("");
    for (Leaf column : storage.schema().leaves()) {
      CodeOrder.of(column.toString(), quantizer).ifPresent(order -> codes.put(column, order));
    }
    keepsPlaces =
        type.contains("HNSW")
            || search.rows() > 0
            || codes.size() + 1 < storage.columnNames().size();
  }

  @Override
  public void remap(AddressMap map, SegmentWriter out) {
    out.rewrite(storage, file -> keepsPlaces ? remapInPlace(file, map) : remapOrDrop(file, map));
  }

  @Override
  public boolean keepsPlaces() {
    return keepsPlaces;
  }

  @Override
  public boolean mayNameAnyOf(RoaringBitmap fragments) {
    return storage.namesAnyOf(addresses, fragments);
  }

  private SegmentWriter.Ending remapInPlace(IndexFileWriter file, AddressMap map) {
    file.remapInPlace(addresses, map);
    file.copyAllBut(addresses);
    return new SegmentWriter.Ending(storage.rows(), storage.file().extraBuffers());
  }

  private SegmentWriter.Ending remapOrDrop(IndexFileWriter file, AddressMap map) {
    List<Slice> buffers = new ArrayList<>(storage.file().extraBuffers());
    Partitions partitions = partitionsIn(buffers.get(partitionsBuffer));
    RoaringBitmap dropped = file.remapOrDrop(addresses, map);
    codes.forEach(
        (column, order) -> {
          if (order == CodeOrder.BY_ROW || dropped.isEmpty()) {
            file.copyWithout(column, dropped);
          } else {
            rearrange(column, order, partitions, dropped, file.column(column));
          }
        });
    buffers.set(partitionsBuffer, Slice.of(without(partitions, dropped).toByteArray()));
    return new SegmentWriter.Ending(storage.rows() - dropped.getCardinality(), buffers);
  }

  private void rearrange(
      Leaf column,
      CodeOrder order,
      Partitions partitions,
      RoaringBitmap dropped,
      LeafWriter writer) {
    RowCursor cursor = storage.cursor(column);
    int first = 0;
    for (int length : partitions.getLengthsList()) {
      int start = first;
      int[] kept =
          IntStream.range(0, length).filter(row -> !dropped.contains(start + row)).toArray();
      writer.append(order.select(cursor.take(length), kept), 0, kept.length);
      first += length;
    }
  }

  private Partitions partitionsIn(Slice buffer) {
    Partitions partitions;
    try {
      partitions = Partitions.parseFrom(buffer.asBuffer());
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("its list of partitions does not parse");
    }
    Partitions packed = without(partitions, new RoaringBitmap());
    MalformedException.require(
        packed.equals(partitions)
            && partitions.getLengthsList().stream().mapToLong(Integer::toUnsignedLong).sum()
                == storage.rows(),
        "its partitions do not follow each other");
    return partitions;
  }

  private static Partitions without(Partitions partitions, RoaringBitmap dropped) {
    Partitions.Builder left = partitions.toBuilder().clearOffsets().clearLengths();
    long oldStart = 0;
    long newStart = 0;
    for (int length : partitions.getLengthsList()) {
      int kept = length - (int) dropped.rangeCardinality(oldStart, oldStart + length);
      left.addOffsets(newStart).addLengths(kept);
      oldStart += length;
      newStart += kept;
    }
    return left.build();
  }
}
