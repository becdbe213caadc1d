package io.laketender.storage.hdfs;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StoreFactory.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * HDFS. Other Hadoop file systems are refused, because their rename is not atomic. Construct one
 * only to bring a configuration of your own: {@link HdfsStorageModule} otherwise reads the site
 * files.
 */
public final class HdfsStore implements ObjectStore {
  private static final String DEFAULT_PORT = ":8020";
  private static final int CHUNK_BYTES = 4 << 20;

  private final Clusters clusters;
  private final boolean fsync;

  /** Acts as the user who is current now, on whichever thread it is called later. */
  public HdfsStore(Configuration configuration) {
    this(configuration, currentUser());
  }

  /** Acts as {@code user}, whose login the caller keeps fresh. */
  public HdfsStore(Configuration configuration, UserGroupInformation user) {
    this(configuration, user, true);
  }

  private HdfsStore(Configuration configuration, UserGroupInformation user, boolean fsync) {
    clusters = new Clusters(Deadlines.applyTo(configuration), user);
    this.fsync = fsync;
  }

  /** Reads the site files in {@code HADOOP_CONF_DIR}; storage options with Hadoop's keys win. */
  static ObjectStore open(Settings settings) {
    Configuration configuration =
        SiteConfiguration.load(settings.storageOptions(), System.getenv());
    SiteConfiguration.prepareLogin(configuration);
    return new HdfsStore(configuration, currentUser(), settings.fsync());
  }

  @Override
  public Optional<ObjectInfo> stat(Location location) {
    return clusters
        .unlessAbsent(location, FileSystem::getFileStatus)
        .filter(FileStatus::isFile)
        .map(status -> info(location, status));
  }

  @Override
  public void read(Location location, long position, ByteBuffer target) {
    long end = position + target.remaining();
    if (target.hasRemaining()
        && !clusters.call(location, (files, path) -> fill(files, path, position, target))) {
      throw StorageException.tooShort(location, end);
    }
  }

  @Override
  public Stream<ObjectInfo> list(Location folder) {
    return StreamSupport.stream(new TreeWalk(clusters, folder), false);
  }

  @Override
  public Set<Location> listFolders(Location folder) {
    return new TreeWalk(clusters, folder).topFolders();
  }

  @Override
  public ObjectWriter create(Location location) {
    return new StagedFile(clusters, location, fsync);
  }

  @Override
  public boolean putIfAbsent(Location location, byte[] content) {
    try (StagedFile file = new StagedFile(clusters, location, fsync)) {
      file.write(ByteBuffer.wrap(content));
      return file.finishIfAbsent();
    }
  }

  @Override
  public int parallelism() {
    return 8;
  }

  @Override
  public Map<Location, StorageException> delete(List<Location> locations) {
    Map<Location, StorageException> failures = new HashMap<>();
    for (Location location : locations) {
      try {
        clusters.unlessAbsent(location, (files, path) -> files.delete(path, false));
      } catch (StorageException e) {
        failures.put(location, e);
      }
    }
    return failures;
  }

  @Override
  public void removeIfEmpty(Location folder) {
    try {
      clusters.unlessAbsent(
          folder,
          (files, path) -> files.getFileStatus(path).isDirectory() && files.delete(path, false));
    } catch (StorageException stillInUse) {
      // An empty folder that stays costs nothing but its entry.
    }
  }

  /** Names the NameNode where the location leaves it to {@code fs.defaultFS}, without port 8020. */
  @Override
  public Location canonical(Location location) {
    String cluster = clusters.canonicalAuthority(location).toLowerCase(Locale.ROOT);
    return new Location(
        location.scheme(),
        cluster.endsWith(DEFAULT_PORT)
            ? cluster.substring(0, cluster.length() - DEFAULT_PORT.length())
            : cluster,
        location.path());
  }

  @Override
  public void close() {
    clusters.close();
  }

  private static boolean fill(FileSystem files, Path path, long position, ByteBuffer target)
      throws IOException {
    long end = position + target.remaining();
    byte[] chunk = new byte[Math.min(target.remaining(), CHUNK_BYTES)];
    try (FSDataInputStream input = files.open(path)) {
      while (target.hasRemaining()) {
        int count =
            input.read(
                end - target.remaining(), chunk, 0, Math.min(chunk.length, target.remaining()));
        if (count < 0) {
          return false;
        }
        target.put(chunk, 0, count);
      }
      return true;
    }
  }

  static ObjectInfo info(Location location, FileStatus status) {
    return new ObjectInfo(
        location, status.getLen(), Instant.ofEpochMilli(status.getModificationTime()));
  }

  private static UserGroupInformation currentUser() {
    try {
      return UserGroupInformation.getCurrentUser();
    } catch (IOException e) {
      throw new LaketenderException(
          "hdfs:// has no login ("
              + Clusters.firstLine(e)
              + "); run kinit, or set HADOOP_USER_NAME",
          e);
    }
  }
}
