package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.Manifest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The bytes of a manifest file: a preamble, an index section, a transaction and the manifest. Each
 * but the first is a 32-bit length and a message. The file ends with the manifest's position, two
 * version numbers and {@code LANC}.
 */
final class ManifestCodec {
  private static final int MAGIC = 'L' | 'A' << 8 | 'N' << 16 | 'C' << 24;
  private static final int FOOTER_BYTES = 16;
  private static final short MINOR_VERSION = 2;
  private static final long MAX_BYTES = 1L << 30;
  private static final int FRAGMENT_TAG =
      Manifest.FRAGMENTS_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

  /** Sees each fragment as its serialised bytes, which it may not keep. */
  interface FragmentVisitor {
    void visit(byte[] bytes, int offset, int length) throws IOException;
  }

  private ManifestCodec() {}

  /**
   * Reads a manifest through {@code buffer}, handing over its fragments instead of keeping them.
   */
  static ManifestFile skim(
      ObjectStore store, ObjectInfo file, byte[] buffer, FragmentVisitor fragments) {
    int size = checkedSize(file);
    store.read(file.location(), 0, ByteBuffer.wrap(buffer, 0, size));
    ByteBuffer content = ByteBuffer.wrap(buffer, 0, size).order(ByteOrder.LITTLE_ENDIAN);
    try {
      ManifestFile parsed = parse(file.location(), content, fragments);
      KnownFeatures.require(parsed);
      return parsed;
    } catch (IOException e) {
      throw new DamagedFileException(
          file.location(), "it is no valid manifest (" + e.getMessage() + ")", e);
    }
  }

  static int checkedSize(ObjectInfo file) {
    if (file.size() > MAX_BYTES) {
      throw new UnsupportedTableException(
          file.location() + " is larger than the 1 GiB that a manifest may be; check the file");
    }
    return (int) file.size();
  }

  /** The bytes of a file, in which the manifest gets the positions of the other sections. */
  static byte[] encode(
      Manifest.Builder manifest,
      ByteString preamble,
      Optional<ByteString> indexSection,
      Optional<ByteString> transaction) {
    ByteString body = preamble;
    manifest.clearIndexSectionPosition().clearTransactionPosition().clearLaterTransactionPosition();
    if (indexSection.isPresent()) {
      manifest.setIndexSectionPosition(body.size());
      body = withSection(body, indexSection.get());
    }
    if (transaction.isPresent()) {
      manifest.setTransactionPosition(body.size());
      body = withSection(body, transaction.get());
    }
    long manifestPosition = body.size();
    body = withSection(body, manifest.build().toByteString());
    ByteBuffer file = ByteBuffer.allocate(body.size() + FOOTER_BYTES);
    file.order(ByteOrder.LITTLE_ENDIAN);
    body.copyTo(file);
    file.putLong(manifestPosition).putShort((short) 0).putShort(MINOR_VERSION).putInt(MAGIC);
    return file.array();
  }

  private static ManifestFile parse(Location location, ByteBuffer file, FragmentVisitor fragments)
      throws IOException {
    int size = file.limit();
    if (size < FOOTER_BYTES || file.getInt(size - Integer.BYTES) != MAGIC) {
      throw new IOException("it does not end as a Lance file does");
    }
    long position = file.getLong(size - FOOTER_BYTES);
    Manifest manifest = withoutFragments(section(file, position), fragments);
    OptionalLong index =
        manifest.hasIndexSectionPosition()
            ? OptionalLong.of(manifest.getIndexSectionPosition())
            : OptionalLong.empty();
    OptionalLong transaction = transactionPosition(manifest);
    Optional<ByteString> indexSection = copyOfSection(file, index);
    Optional<ByteString> transactionSection = copyOfSection(file, transaction);
    long first = Math.min(position, Math.min(index.orElse(size), transaction.orElse(size)));
    ByteString preamble = ByteString.copyFrom(file.slice(0, (int) first));
    return new ManifestFile(location, manifest, preamble, indexSection, transactionSection);
  }

  private static OptionalLong transactionPosition(Manifest manifest) {
    if (manifest.hasTransactionPosition()) {
      return OptionalLong.of(manifest.getTransactionPosition());
    }
    return manifest.hasLaterTransactionPosition()
        ? OptionalLong.of(manifest.getLaterTransactionPosition())
        : OptionalLong.empty();
  }

  private static Manifest withoutFragments(ByteBuffer message, FragmentVisitor fragments)
      throws IOException {
    byte[] bytes = message.array();
    int base = message.arrayOffset();
    CodedInputStream input = CodedInputStream.newInstance(bytes, base, message.limit());
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    for (int start = 0; !input.isAtEnd(); start = input.getTotalBytesRead()) {
      int tag = input.readTag();
      if (tag == FRAGMENT_TAG) {
        int length = input.readRawVarint32();
        input.skipRawBytes(length);
        fragments.visit(bytes, base + input.getTotalBytesRead() - length, length);
      } else {
        input.skipField(tag);
        rest.write(bytes, base + start, input.getTotalBytesRead() - start);
      }
    }
    return Manifest.parseFrom(rest.toByteArray());
  }

  private static Optional<ByteString> copyOfSection(ByteBuffer file, OptionalLong position)
      throws IOException {
    return position.isPresent()
        ? Optional.of(ByteString.copyFrom(section(file, position.getAsLong())))
        : Optional.empty();
  }

  private static ByteBuffer section(ByteBuffer file, long position) throws IOException {
    long room = file.limit() - FOOTER_BYTES - Integer.BYTES - position;
    if (position < 0 || room < 0 || Integer.toUnsignedLong(file.getInt((int) position)) > room) {
      throw new IOException("a section lies outside the file");
    }
    return file.slice((int) position + Integer.BYTES, file.getInt((int) position));
  }

  private static ByteString withSection(ByteString body, ByteString message) {
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return body.concat(ByteString.copyFrom(length.putInt(0, message.size()))).concat(message);
  }
}
