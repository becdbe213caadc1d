package io.laketender.storage.s3;

import io.laketender.core.storage.Location;

/** Consecutive bytes of an object. */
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

  String header() {
    return "bytes=" + position + "-" + (end() - 1);
  }
}
