package io.laketender.format.lance.internal;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.arrow.VectorShredder;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.write.NewFile;
import io.laketender.format.lance.internal.write.NewLegacyFile;
import io.laketender.format.lance.internal.write.OutputFile;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Writes Arrow batches to a new data file. */
public final class DataFileWriter implements AutoCloseable {
  private static final long MEMORY = 64 << 20;

  private final TableSchema schema;
  private final OutputFile file;
  private long rows;

  /** Starts a file with a fresh name in {@code folder}. */
  public DataFileWriter(
      SchemaRecord schema, FileVersion version, ObjectStore store, Location folder) {
    this.schema = TableSchema.of(schema).withoutBlobs();
    Location location = NewFile.freshLocation(folder, "");
    // Later batches may bring null structs, and all pages of a column must agree on that.
    file =
        version == FileVersion.V0_1
            ? new NewLegacyFile(
                store, location, this.schema, RewriteRequest.Batching.DEFAULT.rowsPerGroup())
            : new NewFile(
                store,
                location,
                this.schema,
                version,
                Leaf::uniformLayers,
                MEMORY,
                Long.MAX_VALUE,
                EncoderResources.onOneThread());
  }

  /** Appends a batch of the schema that {@link ArrowSchemas#toArrow} gives. */
  public void write(VectorSchemaRoot batch) {
    for (Leaf leaf : schema.leaves()) {
      Rows shredded = VectorShredder.shred(leaf, batch);
      file.writer(leaf).append(shredded, 0, shredded.count());
    }
    rows += batch.getRowCount();
  }

  public WrittenFile finish() {
    schema.leaves().forEach(leaf -> file.writer(leaf).finish());
    return file.finish(rows);
  }

  /** Aborts the file unless it was finished. */
  @Override
  public void close() {
    file.close();
  }
}
