package io.laketender.benchmarks.lance;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * Tables too large to wait for, put together from one that Lance wrote: its fragments are repeated
 * under new ids, and their files are hard links.
 */
public final class AssembledTables {
  private static final int FRAME_BYTES = 20;

  private final Path model;
  private final Manifest manifest;

  /** Takes the directory of a workload's input. */
  public AssembledTables(Path input) {
    model = LanceSuite.table(input);
    LocalStore store = new LocalStore();
    try (Stream<ObjectInfo> files = store.list(Location.of(model.resolve("_versions")))) {
      manifest =
          files
              .filter(file -> file.location().name().endsWith(".manifest"))
              .map(file -> ManifestFile.read(store, file).manifest())
              .max(Comparator.comparingLong(Manifest::getVersion))
              .orElseThrow();
    }
  }

  /** One version with this many fragments. */
  public void writeFragments(int fragments, Path directory) throws IOException {
    writeListedFragments(fragments, directory);
    for (int id = 0; id < fragments; id++) {
      linkFiles(id, directory);
    }
  }

  /** The same without their files, which is enough to plan. */
  public void writeListedFragments(int fragments, Path directory) throws IOException {
    writeVersion(1, 0, fragments, directory);
  }

  /** Versions of which each replaces the one fragment of the one before. */
  public void writeVersions(int versions, Path directory) throws IOException {
    for (int id = 0; id < versions; id++) {
      writeVersion(id + 1L, id, id + 1, directory);
      linkFiles(id, directory);
    }
  }

  private DataFragment original(int id) {
    return manifest.getFragments(id % manifest.getFragmentsCount());
  }

  private DataFragment repeated(int id) {
    DataFragment.Builder fragment = original(id).toBuilder().setId(id);
    fragment.getFilesBuilderList().forEach(file -> file.setPath(id + "-" + file.getPath()));
    return fragment.build();
  }

  private void linkFiles(int id, Path directory) throws IOException {
    DataFragment original = original(id);
    DataFragment repeated = repeated(id);
    link("data", original.getFiles(0).getPath(), repeated.getFiles(0).getPath(), directory);
    if (original.hasDeletionFile()) {
      link(
          "_deletions",
          FilePaths.deletionFileName(original),
          FilePaths.deletionFileName(repeated),
          directory);
    }
  }

  private void link(String folder, String original, String name, Path directory)
      throws IOException {
    Files.createLink(fileIn(directory, folder, name), model.resolve(folder).resolve(original));
  }

  private void writeVersion(long version, int firstId, int endId, Path directory)
      throws IOException {
    Manifest.Builder next =
        manifest.toBuilder()
            .clearFragments()
            .clearTransactionFile()
            .clearTransactionPosition()
            .setVersion(version)
            .setMaxFragmentId(endId - 1);
    for (int id = firstId; id < endId; id++) {
      next.addFragments(repeated(id));
    }
    byte[] message = next.build().toByteArray();
    ByteBuffer file = ByteBuffer.allocate(message.length + FRAME_BYTES);
    file.order(ByteOrder.LITTLE_ENDIAN).putInt(message.length).put(message);
    file.putLong(0).putShort((short) 0).putShort((short) 2);
    file.put("LANC".getBytes(StandardCharsets.US_ASCII));
    Files.write(
        fileIn(directory, "_versions", Long.toUnsignedString(~version) + ".manifest"),
        file.array());
  }

  private static Path fileIn(Path directory, String folder, String name) throws IOException {
    return Files.createDirectories(LanceSuite.table(directory).resolve(folder)).resolve(name);
  }
}
