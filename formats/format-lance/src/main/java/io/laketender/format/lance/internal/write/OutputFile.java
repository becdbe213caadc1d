package io.laketender.format.lance.internal.write;

import io.laketender.format.lance.internal.blob.BlobRef;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.schema.Leaf;

/**
 * A data file being written, which holds every field of a schema. Different leaves may be written
 * at the same time.
 */
public interface OutputFile extends AutoCloseable {
  LeafWriter writer(Leaf leaf);

  /** Copies a blob that {@code source} refers to, and returns where it now lies. */
  BlobRef copyBlob(OpenFile source, BlobRef blob);

  /** The bytes written so far. */
  long size();

  /** Completes the file once every leaf's writer is finished. */
  WrittenFile finish(long rows);

  /** Aborts the file unless it was finished. */
  @Override
  void close();
}
