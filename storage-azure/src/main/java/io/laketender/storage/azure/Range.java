package io.laketender.storage.azure;

import io.laketender.core.storage.Location;

/** Bytes of a blob. */
record Range(Location source, long position, long length) {
  long end() {
    return position + length;
  }

  Range first(long count) {
    return new Range(source, position, count);
  }

  Range after(long count) {
    return new Range(source, position + count, length - count);
  }
}
