package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.codec.BitPacker;
import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.proto.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Cuts a page's values into mini-block chunks, and encodes each. */
interface ChunkEncoder {
  /** A reader decodes a whole chunk to get one value, so chunks are kept this small. */
  int TARGET_BYTES = 8185;

  int MAX_VALUES = 4096;

  Codec codec();

  default int buffers() {
    return 1;
  }

  /**
   * The values of the chunk that begins at {@code from}: a power of two from 2 up, which may pass
   * the end.
   */
  int chunkSize(int from);

  void write(int from, int to, List<Sink> buffers);

  /** The largest chunk size that {@code fits}, and 2 if none does. */
  static int largest(IntPredicate fits) {
    int size = MAX_VALUES;
    while (size > 2 && !fits.test(size)) {
      size /= 2;
    }
    return size;
  }

  /** Values of one size, as they are. */
  record Fixed(FixedLayout layout) implements ChunkEncoder {
    @Override
    public Codec codec() {
      return layout.codec();
    }

    @Override
    public int buffers() {
      return layout.buffers();
    }

    @Override
    public int chunkSize(int from) {
      return largest(size -> layout.bytesFor(size) <= TARGET_BYTES);
    }

    @Override
    public void write(int from, int to, List<Sink> buffers) {
      layout.write(from, to, buffers::get);
    }
  }

  /** Offsets from the start of the buffer, then the bytes. */
  record Variable(Values values, int targetBytes) implements ChunkEncoder {
    @Override
    public Codec codec() {
      return Codecs.variableOrCoded(values);
    }

    @Override
    public int chunkSize(int from) {
      return largest(
          size -> {
            int to = Math.min(values.count(), from + size);
            return values.start(to)
                    - values.start(from)
                    + (to - from + 1L) * values.shape().lengthBytes()
                <= targetBytes;
          });
    }

    @Override
    public void write(int from, int to, List<Sink> buffers) {
      int width = values.shape().lengthBytes();
      Sink out = buffers.get(0);
      values.writeOffsets(from, to, width, (to - from + 1) * width, out);
      out.write(values.slice(from, to));
      out.padTo(width);
    }
  }

  /** A block of integers in as many bits as its largest needs. */
  @SuppressWarnings("ArrayRecordComponent") // Encoders are never compared.
  record BitPacked(Values integers, int[] blockBits) implements ChunkEncoder {
    @Override
    public Codec codec() {
      return Codec.newBuilder()
          .setBlockBits(Codec.BlockBits.newBuilder().setBits(8L * integers.width()))
          .build();
    }

    @Override
    public int chunkSize(int from) {
      return BitPacker.BLOCK;
    }

    @Override
    public void write(int from, int to, List<Sink> buffers) {
      int bits = blockBits[from / BitPacker.BLOCK];
      buffers.get(0).writeInteger(integers.width(), bits);
      BitPacker.pack(integers, from, to, bits, buffers.get(0));
    }
  }

  /** Runs of equal integers. */
  record Runs(Values integers) implements ChunkEncoder {
    @Override
    public Codec codec() {
      return Codecs.runs(integers.width());
    }

    @Override
    public int buffers() {
      return 2;
    }

    @Override
    public int chunkSize(int from) {
      return largest(
          size ->
              RunLengths.bytesFor(
                      integers, from, Math.min(integers.count(), from + size), TARGET_BYTES)
                  <= TARGET_BYTES);
    }

    @Override
    public void write(int from, int to, List<Sink> buffers) {
      RunLengths.encode(integers, from, to, buffers.get(0), buffers.get(1));
    }
  }

  /**
   * All first bytes, then all second bytes and so on, which lets a compressor see floats' similar
   * exponents.
   */
  record BytePlanes(Values values) implements ChunkEncoder {
    @Override
    public Codec codec() {
      return Codec.newBuilder()
          .setBytePlanes(Codec.BytePlanes.newBuilder().setValues(Codecs.flat(8L * values.width())))
          .build();
    }

    @Override
    public int chunkSize(int from) {
      return 4096 / values.width();
    }

    @Override
    public void write(int from, int to, List<Sink> buffers) {
      int width = values.width();
      int count = to - from;
      int at = buffers.get(0).extend((long) count * width);
      byte[] source = values.data().array();
      byte[] target = buffers.get(0).array();
      for (int plane = 0; plane < width; plane++) {
        for (int i = 0; i < count; i++) {
          target[at + plane * count + i] = source[(from + i) * width + plane];
        }
      }
    }
  }

  /** Another encoder, with its first buffer compressed. */
  record Compressed(ChunkEncoder inner, Compression compression, int level)
      implements ChunkEncoder {
    @Override
    public Codec codec() {
      return Codecs.compressed(compression, inner.codec());
    }

    @Override
    public int buffers() {
      return inner.buffers();
    }

    @Override
    public int chunkSize(int from) {
      return inner.chunkSize(from);
    }

    @Override
    public void write(int from, int to, List<Sink> buffers) {
      List<Sink> plain = new ArrayList<>(buffers);
      plain.set(0, new Sink());
      inner.write(from, to, plain);
      compression.compress(plain.get(0).slice(), level, buffers.get(0));
    }
  }
}
