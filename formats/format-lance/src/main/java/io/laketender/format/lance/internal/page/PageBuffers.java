package io.laketender.format.lance.internal.page;

import io.laketender.format.lance.internal.bytes.Slice;

/** The stored buffers of one page. */
public interface PageBuffers {
  int count();

  long size(int buffer);

  Slice read(int buffer, long from, long length);

  default Slice read(int buffer) {
    return read(buffer, 0, size(buffer));
  }
}
