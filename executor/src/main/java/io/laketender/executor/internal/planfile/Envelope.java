package io.laketender.executor.internal.planfile;

import com.google.protobuf.CodedInputStream;
import io.laketender.core.LaketenderException;
import io.laketender.executor.internal.proto.StoredFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * The frame of a plan or result file: four magic bytes, the message, and a CRC-32C of both. Without
 * the checksum, one flipped bit could make a result replace the wrong fragment.
 */
public final class Envelope {
  private static final int MAGIC = 0x4C4B5450; // "LKTP"
  private static final int FORMAT_VERSION = 1;

  private Envelope() {}

  public static byte[] seal(StoredFile.Builder content) {
    byte[] message = content.setFormatVersion(FORMAT_VERSION).build().toByteArray();
    ByteBuffer file =
        ByteBuffer.allocate(message.length + 2 * Integer.BYTES).putInt(MAGIC).put(message);
    return file.putInt(checksum(file.array())).array();
  }

  public static <T> T open(
      String name, byte[] bytes, StoredFile.ContentCase expected, Function<StoredFile, T> decoder) {
    String kind = expected.name().toLowerCase(Locale.ROOT);
    ByteBuffer frame = ByteBuffer.wrap(bytes);
    if (bytes.length < 2 * Integer.BYTES || frame.getInt(0) != MAGIC) {
      throw wrongKind(name, kind);
    }
    if (frame.getInt(bytes.length - Integer.BYTES) != checksum(bytes)) {
      throw new LaketenderException(
          name + " is damaged: its checksum does not match; make it again");
    }
    try {
      StoredFile file =
          StoredFile.parseFrom(
              CodedInputStream.newInstance(bytes, Integer.BYTES, bytes.length - 2 * Integer.BYTES));
      if (file.getFormatVersion() != FORMAT_VERSION) {
        throw new LaketenderException(
            "%s has format version %d, which this release cannot read; use the release that wrote it"
                .formatted(name, file.getFormatVersion()));
      }
      if (file.getContentCase() != expected) {
        throw wrongKind(name, kind);
      }
      return decoder.apply(file);
    } catch (IOException | IllegalArgumentException e) {
      throw new LaketenderException(name + " is damaged: " + e.getMessage() + "; make it again", e);
    }
  }

  private static LaketenderException wrongKind(String name, String kind) {
    return new LaketenderException(
        "%s is not a %s file; plan writes plan files, and execute writes result files"
            .formatted(name, kind));
  }

  private static int checksum(byte[] file) {
    CRC32C crc = new CRC32C();
    crc.update(file, 0, file.length - Integer.BYTES);
    return (int) crc.getValue();
  }
}
