package io.laketender.format.parquet.internal.page;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** A page codec, and the level to write at where the codec has levels. */
public record Compression(CompressionCodec codec, int level) {
  private static final int DEFAULT_ZSTD_LEVEL = 3;
  private static final Map<String, CompressionCodec> CODECS =
      Map.of(
          "uncompressed",
          CompressionCodec.UNCOMPRESSED,
          "snappy",
          CompressionCodec.SNAPPY,
          "gzip",
          CompressionCodec.GZIP,
          "zstd",
          CompressionCodec.ZSTD,
          "lz4",
          CompressionCodec.LZ4_RAW,
          "lz4_raw",
          CompressionCodec.LZ4_RAW);

  private static final Set<CompressionCodec> SUPPORTED = EnumSet.copyOf(CODECS.values());

  public static final Compression SNAPPY = new Compression(CompressionCodec.SNAPPY, 0);

  /** The codec that DuckDB knows by this name, if it is available in Java. */
  public static Optional<Compression> named(String name, @Nullable Integer level) {
    return Optional.ofNullable(CODECS.get(name))
        .map(codec -> new Compression(codec, level == null ? DEFAULT_ZSTD_LEVEL : level));
  }

  public static boolean supports(@Nullable CompressionCodec codec) {
    return SUPPORTED.contains(codec);
  }

  /** Replaces the content of {@code target}. */
  void compress(Buffer source, Buffer target) throws IOException {
    byte[] input = source.array();
    int length = source.size();
    target.clear();
    switch (codec) {
      case UNCOMPRESSED -> target.write(input, 0, length);
      case SNAPPY ->
          target.advance(
              Snappy.compress(
                  input, 0, length, target.reserve(Snappy.maxCompressedLength(length)), 0));
      case ZSTD -> {
        byte[] output = target.reserve(Math.toIntExact(Zstd.compressBound(length)));
        target.advance(
            (int) Zstd.compressByteArray(output, 0, output.length, input, 0, length, level));
      }
      case LZ4_RAW -> {
        LZ4Compressor lz4 = LZ4Factory.fastestInstance().fastCompressor();
        target.advance(
            lz4.compress(input, 0, length, target.reserve(lz4.maxCompressedLength(length)), 0));
      }
      case GZIP -> {
        try (OutputStream gzip = new GZIPOutputStream(target)) {
          gzip.write(input, 0, length);
        }
      }
      default -> throw new IOException("the codec " + codec + " is not supported");
    }
  }

  /** Throws unless {@code source} holds {@code size} bytes. Snappy can tell without any room. */
  static void check(CompressionCodec codec, ByteBuffer source, Buffer room, int size)
      throws IOException {
    int start = source.arrayOffset() + source.position();
    boolean sound =
        switch (codec) {
          case UNCOMPRESSED -> source.remaining() == size;
          case SNAPPY ->
              Snappy.isValidCompressedBuffer(source.array(), start, source.remaining())
                  && Snappy.uncompressedLength(source.array(), start, source.remaining()) == size;
          default -> false;
        };
    if (!sound) {
      decompress(codec, source, room.clear(), size);
    }
  }

  /** Appends the {@code size} bytes that {@code source} holds to {@code target}. */
  static void decompress(CompressionCodec codec, ByteBuffer source, Buffer target, int size)
      throws IOException {
    if (size == 0) {
      return;
    }
    byte[] input = source.array();
    int start = source.arrayOffset() + source.position();
    int length = source.remaining();
    byte[] output = target.reserve(size);
    int end = target.size();
    long actual =
        switch (codec) {
          case UNCOMPRESSED ->
              new ByteArrayInputStream(input, start, length).read(output, end, size);
          // Native Snappy trusts the stream's own length, so that is checked before it writes.
          case SNAPPY ->
              Snappy.uncompressedLength(input, start, length) == size
                  ? Snappy.uncompress(input, start, length, output, end)
                  : -1;
          case ZSTD -> Zstd.decompressByteArray(output, end, size, input, start, length);
          case LZ4_RAW ->
              LZ4Factory.fastestInstance()
                  .safeDecompressor()
                  .decompress(input, start, length, output, end, size);
          case GZIP -> {
            try (InputStream gzip =
                new GZIPInputStream(new ByteArrayInputStream(input, start, length))) {
              int read = gzip.readNBytes(output, end, size);
              // Only the stream's end compares its checksum.
              yield gzip.read() < 0 ? read : -1;
            }
          }
          default -> throw new IOException("the codec " + codec + " is not supported");
        };
    if (actual != size) {
      throw new IOException("a page does not have the size that its header states");
    }
    target.advance(size);
  }
}
