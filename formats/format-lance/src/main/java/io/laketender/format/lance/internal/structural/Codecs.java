package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.codec.Compression;
import io.laketender.format.lance.internal.column.SymbolTable;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.proto.Codec;

/** Builds the descriptions of codecs. */
final class Codecs {
  private Codecs() {}

  static Codec flat(long bits) {
    return Codec.newBuilder().setFlat(Codec.Flat.newBuilder().setBits(bits)).build();
  }

  static Codec variable(int lengthBytes) {
    return Codec.newBuilder()
        .setVariable(Codec.Variable.newBuilder().setOffsets(flat(8L * lengthBytes)))
        .build();
  }

  static Codec runs(int width) {
    return Codec.newBuilder()
        .setRuns(Codec.Runs.newBuilder().setValues(flat(8L * width)).setLengths(flat(8)))
        .build();
  }

  static Codec compressed(Compression compression, Codec inner) {
    return Codec.newBuilder()
        .setCompressed(
            Codec.Compressed.newBuilder()
                .setCompressor(Codec.Compressor.newBuilder().setScheme(compression.scheme()))
                .setValues(inner))
        .build();
  }

  /** Values that vary in size, as they are or as FSST codes. */
  static Codec variableOrCoded(Values values) {
    Codec plain = variable(values.shape().lengthBytes());
    SymbolTable table = values.symbols();
    return table == null
        ? plain
        : Codec.newBuilder()
            .setFsst(Codec.Fsst.newBuilder().setSymbols(table.serialize()).setCodes(plain))
            .build();
  }
}
