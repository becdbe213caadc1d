package io.laketender.format.parquet.internal.model;

import io.laketender.core.storage.Location;

/** A file that lists the deleted positions of one data file. */
public record DeleteFile(Location location, long sizeBytes, Format format) {
  /** How the positions are stored. */
  public enum Format {
    PARQUET,
    /** A deletion vector. */
    PUFFIN
  }
}
