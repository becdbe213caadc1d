package io.laketender.format.lance.internal.write;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.blob.BlobRef;
import io.laketender.format.lance.internal.blob.BlobSchemas;
import io.laketender.format.lance.internal.blob.Sidecars;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.file.FileAssembler;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.structural.StructuralEncoder;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Writes a file of version 2.0 or later. */
public final class NewFile implements OutputFile {
  private final TableSchema schema;
  private final Location location;
  private final FileAssembler file;
  private final Sidecars sidecars;
  private final EncoderResources resources;
  private final Map<Integer, Integer> columnByField = new LinkedHashMap<>();
  private final Map<Leaf, LeafWriter> writers = new LinkedHashMap<>();

  /**
   * Starts the file.
   *
   * @param nullableUniformLayers for each leaf, the {@linkplain Leaf#uniformLayers uniform layers}
   *     that may be null
   * @param memory the bytes that unwritten rows may take; the upload may take two thirds of that
   * @param copiedBytes the most bytes copied in one call to the store
   */
  public NewFile(
      ObjectStore store,
      Location location,
      TableSchema schema,
      FileVersion version,
      Function<Leaf, BitSet> nullableUniformLayers,
      long memory,
      long copiedBytes,
      EncoderResources resources) {
    schema.requireFits(version);
    this.schema = schema;
    this.location = location;
    this.resources = resources;
    sidecars = new Sidecars(store, location);
    List<Leaf> leaves = schema.leaves();
    for (Leaf leaf : leaves) {
      for (int layer = version.isStructural() ? leaf.layers() - 1 : 0;
          layer < leaf.layers();
          layer++) {
        columnByField.putIfAbsent(leaf.field(layer).id(), columnByField.size());
      }
    }
    file =
        new FileAssembler(
            store.create(location, memory * 2 / 3),
            version,
            columnByField.size(),
            copiedBytes,
            // On local disk, Lance scans the smaller pages faster.
            !location.isLocal());
    PageLimit pageLimit = PageLimit.sharing(memory, leaves.size(), !location.isLocal());
    for (int i = 0; i < leaves.size(); i++) {
      Leaf leaf = leaves.get(i);
      writers.put(
          leaf,
          version.isStructural()
              ? new LeafWriter.Structural(
                  new ColumnWriter(
                      file,
                      i,
                      leaf,
                      () ->
                          new StructuralEncoder(
                              leaf, version, nullableUniformLayers.apply(leaf), resources),
                      pageLimit))
              : new ArrayLeafWriter(
                  leaf,
                  i == 0 ? 0 : leaf.sharedLayers(leaves.get(i - 1)),
                  file,
                  columnByField,
                  pageLimit));
    }
  }

  /**
   * A fresh name. Its leading random bits spread a table's files over an object store's partitions.
   */
  public static Location freshLocation(Location folder, String mark) {
    UUID random = UUID.randomUUID();
    long high = random.getMostSignificantBits();
    String bits = Long.toBinaryString(high >>> 40 | 1 << 24).substring(1);
    HexFormat hex = HexFormat.of();
    return folder.resolve(
        bits
            + hex.toHexDigits(high, 10)
            + hex.toHexDigits(random.getLeastSignificantBits())
            + mark
            + ".lance");
  }

  @Override
  public BlobRef copyBlob(OpenFile source, BlobRef blob) {
    return blob.place() == BlobRef.Place.DATA_FILE
        ? blob.at(
            source.reading(() -> file.copy(source.bytes(), blob.position(), blob.size())),
            blob.id())
        : sidecars.copy(source.location(), blob);
  }

  @Override
  public LeafWriter writer(Leaf leaf) {
    return requireNonNull(writers.get(leaf));
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public WrittenFile finish(long rows) {
    return finish(rows, List.of());
  }

  /** Ends the file with global buffers after the one that holds the schema. */
  public WrittenFile finish(long rows, List<Slice> extraBuffers) {
    resources.release();
    List<Location> blobFiles = sidecars.finish();
    long size = file.finish(BlobSchemas.inDataFile(schema), rows, extraBuffers);
    DataFile entry =
        new DataFile(
            location,
            size,
            file.version(),
            List.copyOf(columnByField.keySet()),
            List.copyOf(columnByField.values()));
    return new WrittenFile(entry, rows, blobFiles);
  }

  @Override
  public void close() {
    try (sidecars) {
      file.close();
    }
  }
}
