package io.laketender.format.parquet.internal.page;

/** The buffers that one thread reuses from chunk to chunk. */
public final class Scratch {
  final Buffer decompressed = new Buffer();
  final Buffer values = new Buffer();
  final Buffer page = new Buffer();
  final Buffer compressed = new Buffer();
}
