package io.laketender.storage.hdfs;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills a hidden file beside the target and renames it, since HDFS shows a file while it grows. */
final class StagedFile implements ObjectWriter {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFile.class);
  private static final int CHUNK_BYTES = 64 << 10;

  private final Clusters clusters;
  private final Location location;
  private final String stagedName;
  private final FSDataOutputStream output;
  private final byte[] chunk = new byte[CHUNK_BYTES];
  private long size;
  private boolean renameTried;
  private boolean renamed;

  StagedFile(Clusters clusters, Location location, boolean fsync) {
    this.clusters = clusters;
    this.location = location;
    stagedName = ObjectStore.stagingName(location);
    EnumSet<CreateFlag> flags =
        fsync
            ? EnumSet.of(CreateFlag.CREATE, CreateFlag.SYNC_BLOCK)
            : EnumSet.of(CreateFlag.CREATE);
    output =
        clusters.call(
            location,
            (files, target) ->
                files.create(
                    staged(target),
                    FsPermission.getFileDefault(),
                    flags,
                    CHUNK_BYTES,
                    files.getDefaultReplication(target),
                    files.getDefaultBlockSize(target),
                    null));
  }

  @Override
  public void write(ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        int count = Math.min(bytes.remaining(), chunk.length);
        bytes.get(chunk, 0, count);
        output.write(chunk, 0, count);
        size += count;
      }
    } catch (IOException e) {
      throw broken(e);
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void finish() {
    closeOutput();
    renamed =
        renamed
            || clusters.call(
                location,
                (files, target) -> {
                  if (!(renameTried && landed(files, target))) {
                    renameTried = true;
                    FileUtil.rename(files, staged(target), target, Rename.OVERWRITE);
                  }
                  return true;
                });
  }

  /** The NameNode decides this rename under its lock, so only one racer can win. */
  boolean finishIfAbsent() {
    closeOutput();
    renamed =
        clusters.call(
            location,
            (files, target) -> {
              try {
                FileUtil.rename(files, staged(target), target, Rename.NONE);
                return true;
              } catch (FileAlreadyExistsException e) {
                return false;
              }
            });
    return renamed;
  }

  /** Never fails: that would hide the write's outcome, and cleanup takes what is left. */
  @Override
  public void close() {
    if (renamed) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      output.close();
    } catch (IOException e) {
      LOG.debug("The aborted write of {} did not close", location, e);
    }
    try {
      clusters.call(location, (files, target) -> files.delete(staged(target), false));
    } catch (StorageException e) {
      LOG.warn("Cleanup will have to remove {}: {}", stagedName, e.getMessage());
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether a rename whose reply was lost has happened. */
  private boolean landed(FileSystem files, Path target) throws IOException {
    return !files.exists(staged(target)) && files.getFileStatus(target).getLen() == size;
  }

  private void closeOutput() {
    try {
      output.close();
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /** The client has already tried other DataNodes, and a broken stream cannot carry on. */
  private StorageException broken(IOException cause) {
    return new StorageException(
        Kind.PERMANENT,
        location,
        "the write failed (" + Clusters.firstLine(cause) + "); check the DataNodes and the quota",
        cause);
  }

  private Path staged(Path target) {
    return new Path(target.getParent(), stagedName);
  }
}
