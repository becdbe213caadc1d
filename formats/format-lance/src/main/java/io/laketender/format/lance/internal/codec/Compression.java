package io.laketender.format.lance.internal.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/**
 * General-purpose compression of a buffer, which is stored after its original length.
 *
 * @see <a href="https://lance.org/format/file/encoding/#general">General compression</a>
 */
public enum Compression {
  LZ4(1) {
    @Override
    public void compress(Slice in, int level, Sink out) {
      LZ4Compressor compressor = LZ4Factory.safeInstance().fastCompressor();
      int bound = compressor.maxCompressedLength(in.remaining());
      out.writeInteger(4, in.remaining());
      int at = out.extend(bound);
      out.resize(
          at
              + compressor.compress(
                  in.array(), in.position(), in.remaining(), out.array(), at, bound));
    }

    @Override
    long inflate(Slice in, Sink out) {
      int size = MalformedException.size(in.read(4));
      MalformedException.require(
          size <= 255L * in.remaining(), "an lz4 block claims an impossible size");
      int at = out.extend(size);
      return (long) size
          - LZ4Factory.safeInstance()
              .safeDecompressor()
              .decompress(in.array(), in.position(), in.remaining(), out.array(), at, size);
    }
  },

  ZSTD(2) {
    private static final int FRAME_MAGIC = 0xFD2FB528;

    /** A block of 128 KiB takes at least 4 bytes. */
    private static final long MAX_RATIO = 1 << 15;

    @Override
    public void compress(Slice in, int level, Sink out) {
      int bound = (int) Zstd.compressBound(in.remaining());
      out.writeInteger(8, in.remaining());
      int at = out.extend(bound);
      out.resize(
          at
              + (int)
                  Zstd.compressByteArray(
                      out.array(), at, bound, in.array(), in.position(), in.remaining(), level));
    }

    @Override
    long inflate(Slice in, Sink out) {
      if ((int) in.range(0, 4).read(4) == FRAME_MAGIC) {
        inflateBareFrame(in, out);
        return 0;
      }
      int size = MalformedException.size(in.read(8));
      MalformedException.require(
          size <= MAX_RATIO * in.remaining(), "a zstd frame claims an impossible size");
      int at = out.extend(size);
      return (long) size
          - Zstd.decompressByteArray(
              out.array(), at, size, in.array(), in.position(), in.remaining());
    }

    /** Old files have no length before the frame. */
    private void inflateBareFrame(Slice in, Sink out) {
      try (InputStream frame =
          new ZstdInputStreamNoFinalizer(
              new ByteArrayInputStream(in.array(), in.position(), in.remaining()))) {
        out.write(Slice.of(frame.readAllBytes()));
      } catch (IOException e) {
        throw new MalformedException("a zstd frame does not decompress: " + e.getMessage());
      }
    }
  };

  private final int scheme;

  Compression(int scheme) {
    this.scheme = scheme;
  }

  /** The one that pages of file version 2.1 and later give this number. */
  public static Compression numbered(int scheme) {
    return Arrays.stream(values())
        .filter(known -> known.scheme == scheme)
        .findFirst()
        .orElseThrow(
            () ->
                new UnsupportedTableException(
                    "compression scheme " + scheme + " is not supported"));
  }

  public static Optional<Compression> named(String name) {
    return Arrays.stream(values()).filter(known -> known.name().equalsIgnoreCase(name)).findFirst();
  }

  public int scheme() {
    return scheme;
  }

  /** Appends the compressed form of {@code in}. Level 0 is the default. */
  public abstract void compress(Slice in, int level, Sink out);

  /** Appends the original of {@code in}. */
  public void decompress(Slice in, Sink out) {
    try {
      MalformedException.require(
          in.remaining() == 0 || inflate(in, out) == 0, "a compressed buffer is too short");
    } catch (ZstdException | LZ4Exception e) {
      throw new MalformedException("a buffer does not decompress: " + e.getMessage());
    }
  }

  public Slice decompress(Slice in) {
    Sink out = new Sink();
    decompress(in, out);
    return out.slice();
  }

  /** Returns how many of the promised bytes are missing. */
  abstract long inflate(Slice in, Sink out);
}
