package io.laketender.core.table;

import io.laketender.core.Cluster;
import io.laketender.core.format.FileFormat;

/** A {@link TableFormat} whose tasks can run on a {@link Cluster}. */
public interface Distributable {
  /** Rewrites tasks from their payloads alone, as a worker has to, which never opens the target. */
  FileFormat workerFileFormat();
}
