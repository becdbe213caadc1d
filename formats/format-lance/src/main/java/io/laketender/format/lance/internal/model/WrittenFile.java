package io.laketender.format.lance.internal.model;

import io.laketender.core.storage.Location;
import java.util.List;

/** A new data file, which holds every field of {@code rows} rows. */
public record WrittenFile(DataFile file, long rows, List<Location> sidecars) {
  public WrittenFile {
    sidecars = List.copyOf(sidecars);
  }
}
