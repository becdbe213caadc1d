package io.laketender.format.lance.internal.file;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.model.FileVersion;

/**
 * The last bytes of a file. Each table has a position and a size for each of its entries.
 *
 * @param metadataStart where the first column's metadata begins
 * @see <a href="https://lance.org/format/file/#detailed-overview">File layout</a>
 */
record Footer(
    long metadataStart,
    long columnTable,
    long globalTable,
    int globals,
    int columns,
    FileVersion version) {
  static final int SIZE = 40;
  static final int TABLE_ENTRY = 16;

  /** Readers of 2.1 and later refuse a buffer that does not begin at a multiple of this. */
  static final int ALIGNMENT = 64;

  private static final long MAGIC = 0x434E414C;

  static Footer parse(Slice in) {
    MalformedException.require(
        in.range(SIZE - 4, 4).read(4) == MAGIC, "it does not end like a Lance file");
    int major = (int) in.range(SIZE - 8, 2).read(2);
    int minor = (int) in.range(SIZE - 6, 2).read(2);
    FileVersion version =
        FileVersion.of(major, minor)
            .filter(known -> known != FileVersion.V0_1)
            .orElseThrow(
                () ->
                    new UnsupportedTableException(
                        "file version " + major + "." + minor + " is not supported"));
    return new Footer(
        in.read(8),
        in.read(8),
        in.read(8),
        MalformedException.size(in.read(4)),
        MalformedException.size(in.read(4)),
        version);
  }

  void write(Sink out) {
    out.writeInteger(8, metadataStart);
    out.writeInteger(8, columnTable);
    out.writeInteger(8, globalTable);
    out.writeInteger(4, globals);
    out.writeInteger(4, columns);
    boolean oldName = version == FileVersion.V2_0;
    out.writeInteger(2, oldName ? 0 : version.major());
    out.writeInteger(2, oldName ? 3 : version.minor());
    out.writeInteger(4, MAGIC);
  }
}
