package io.laketender.table.ducklake.internal.recovery;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.ScratchFolder;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.jdbc.CatalogAddress;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies of a catalog as DuckDB files, in a temporary folder that only this user can read. */
final class CatalogFiles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogFiles.class);
  private static final int BUFFER_BYTES = 4 << 20;

  private final Lake lake;
  private final ObjectStore store;
  private final ScratchFolder folder;
  private int made;

  CatalogFiles(Lake lake) {
    this.lake = lake;
    this.store = lake.store();
    try {
      this.folder = ScratchFolder.below(lake.temporaryFolder());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The catalog as a transaction sees it. */
  Path copy(Sql catalog) {
    Path file = newFile();
    CatalogCopy.write(catalog, file);
    return file;
  }

  Lake open(Path file) {
    return lake.withCatalog(
        CatalogAddress.connector(CatalogAddress.PREFIX + "duckdb:" + file, Map.of()));
  }

  /**
   * The snapshots of a backup's catalog; none if it is absent, or too damaged to be worth keeping.
   */
  NavigableSet<Long> snapshotsOf(Location catalog) {
    Location log = catalog.parent().resolve(catalog.name() + ".wal");
    if (store.stat(log).isPresent()) {
      throw new LaketenderException(
          log
              + " shows that a client is writing to the backup, or was; back up to an empty"
              + " folder");
    }
    Optional<Path> file = store.stat(catalog).map(this::download);
    try {
      return new TreeSet<>(
          file.map(
                  each ->
                      open(each)
                          .read(
                              Options.none(),
                              session ->
                                  session
                                      .sql()
                                      .numbers("SELECT snapshot_id AS value FROM {snapshot}")))
              .orElse(List.of()));
    } catch (LaketenderException e) {
      LOG.warn("{} cannot be read, and will be replaced", catalog, e);
      return new TreeSet<>();
    }
  }

  void upload(Path file, Location place) {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try (FileChannel channel = FileChannel.open(file);
        ObjectWriter writer = store.create(place)) {
      while (channel.read(buffer.clear()) >= 0) {
        writer.write(buffer.flip());
      }
      writer.finish();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      folder.close();
    } catch (IOException e) {
      LOG.warn("{} could not be removed", folder.path(), e);
    }
  }

  private Path download(ObjectInfo catalog) {
    Path file = newFile();
    try (OutputStream out = Files.newOutputStream(file)) {
      for (long done = 0; done < catalog.size(); done += BUFFER_BYTES) {
        byte[] part = new byte[(int) Math.min(BUFFER_BYTES, catalog.size() - done)];
        store.read(catalog.location(), done, ByteBuffer.wrap(part));
        out.write(part);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return file;
  }

  private Path newFile() {
    return folder.path().resolve("catalog-" + made++ + ".ducklake");
  }

  private LaketenderException failure(IOException cause) {
    return new LaketenderException(
        "the catalog cannot be copied through %s (%s); make room there, or name another temporary folder"
            .formatted(lake.temporaryFolder(), cause),
        cause);
  }
}
