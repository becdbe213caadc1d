package io.laketender.table.lance;

import io.laketender.core.storage.Location;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.Manifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Edits a manifest in place, to stand in for writers that are not at hand. */
final class Manifests {
  private static final int FOOTER_BYTES = 16;

  private Manifests() {}

  static Path latest(Path table) {
    TableFolder folder = TableFolder.main(Location.of(table));
    return Path.of(
        ManifestListing.of(new LocalStore(false), folder).latest().location().toString());
  }

  static Manifest readLatest(Path table) {
    return TableHead.read(new LocalStore(false), TableFolder.main(Location.of(table))).manifest();
  }

  static void amendLatest(Path table, Consumer<Manifest.Builder> change) {
    amendLatest(table, new byte[0], change);
  }

  /** Gives the latest version another inline transaction. */
  static void replaceTransaction(Path table, byte[] transaction) {
    int position = (int) latest(table).toFile().length() - FOOTER_BYTES;
    amendLatest(table, section(transaction), manifest -> manifest.setTransactionPosition(position));
  }

  /** Puts a changed manifest behind the file's other sections, whose positions so stay right. */
  private static void amendLatest(Path table, byte[] extra, Consumer<Manifest.Builder> change) {
    Manifest.Builder manifest = readLatest(table).toBuilder();
    change.accept(manifest);
    byte[] message = section(manifest.build().toByteArray());
    try {
      byte[] old = Files.readAllBytes(latest(table));
      int footer = old.length - FOOTER_BYTES;
      ByteBuffer file = littleEndian(old.length + extra.length + message.length);
      file.put(old, 0, footer).put(extra).put(message).putLong(footer + extra.length);
      Files.write(latest(table), file.put(old, footer + Long.BYTES, Long.BYTES).array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] section(byte[] message) {
    return littleEndian(Integer.BYTES + message.length).putInt(message.length).put(message).array();
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
