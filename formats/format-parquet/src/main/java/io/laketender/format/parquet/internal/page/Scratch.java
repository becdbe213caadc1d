package io.laketender.format.parquet.internal.page;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The buffers that are reused from row group to row group; fresh ones would cost a tenth of a
 * rewrite in garbage collection.
 */
public final class Scratch {
  final Buffer fetched = new Buffer();
  final Buffer decompressed = new Buffer();
  final Buffer values = new Buffer();
  final Buffer page = new Buffer();
  final Buffer compressed = new Buffer();

  /** The pages of all chunks that were encoded for the current row group. */
  final Buffer output = new Buffer();

  /** Those whose last chunk outgrew its dictionary. */
  final Set<Leaf> variedColumns = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Buffer input = new Buffer();

  /** Gives up the chunks that were encoded so far. */
  public void clearOutput() {
    output.clear();
  }

  /** Lends room for stored bytes, until the next call. */
  public ByteBuffer inputRoom(int inputBytes) {
    return ByteBuffer.wrap(input.reserve(inputBytes), 0, inputBytes);
  }
}
