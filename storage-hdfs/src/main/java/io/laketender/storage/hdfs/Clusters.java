package io.laketender.storage.hdfs;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ClosedByInterruptException;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.net.ConnectTimeoutException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection for each NameNode, used under one login and failing as the port does. */
final class Clusters implements AutoCloseable {
  /** Something done to the file at {@code path}. */
  interface Action<T> {
    T run(FileSystem files, Path path) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Clusters.class);
  private static final String HDFS_CLIENT = "org.apache.hadoop.hdfs.DistributedFileSystem";
  private static final Pattern PASSING_REFUSAL =
      Pattern.compile(".*(Retriable|Standby|SafeMode)Exception");

  private final Configuration configuration;
  private final UserGroupInformation user;
  private final Map<String, FileSystem> connections = new HashMap<>();
  private volatile boolean everAnswered;

  Clusters(Configuration configuration, UserGroupInformation user) {
    this.configuration = configuration;
    this.user = user;
  }

  <T> T call(Location location, Action<T> action) {
    try {
      T result = action.run(connect(location), new Path(null, null, "/" + location.path()));
      everAnswered = true;
      return result;
    } catch (IOException e) {
      throw translate(location, e);
    } catch (IllegalArgumentException e) {
      String problem =
          e.getCause() instanceof UnknownHostException
              ? "the NameNode is unknown; check its name, or set HADOOP_CONF_DIR if it is a name"
                  + " service"
              : "HDFS cannot take this location ("
                  + firstLine(e)
                  + "); a name must not contain ':'";
      throw new StorageException(Kind.PERMANENT, location, problem, e);
    }
  }

  <T> Optional<T> unlessAbsent(Location location, Action<T> action) {
    return call(
        location,
        (files, path) -> {
          try {
            return Optional.of(action.run(files, path));
          } catch (IOException e) {
            if (meansAbsent(e)) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** The NameNode or name service that serves {@code location}. */
  String canonicalAuthority(Location location) {
    URI standard = FileSystem.getDefaultUri(configuration);
    boolean implied =
        location.authority().isEmpty() && location.scheme().equals(standard.getScheme());
    return implied ? Objects.toString(standard.getAuthority(), "") : location.authority();
  }

  /** HDFS reports a path that leads through a file as a matter of permissions. */
  private static boolean meansAbsent(IOException failure) {
    return failure instanceof FileNotFoundException
        || failure instanceof ParentNotDirectoryException
        || (failure instanceof AccessControlException
            && firstLine(failure).contains("is not a directory"));
  }

  static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  @Override
  public synchronized void close() {
    for (FileSystem files : connections.values()) {
      try {
        files.close();
      } catch (IOException e) {
        LOG.warn("Cannot close the connection to {}: {}", files.getUri(), firstLine(e));
      }
    }
    connections.clear();
  }

  private synchronized FileSystem connect(Location location) throws IOException {
    if (!location.scheme().equals("hdfs")) {
      throw notAtomic(location, location.scheme() + "://");
    }
    FileSystem files = connections.get(location.authority());
    if (files == null) {
      files = open(location);
      connections.put(location.authority(), files);
    }
    return files;
  }

  private FileSystem open(Location location) throws IOException {
    Class<?> client = FileSystem.getFileSystemClass(location.scheme(), configuration);
    if (Stream.<Class<?>>iterate(client, Objects::nonNull, Class::getSuperclass)
        .noneMatch(type -> type.getName().equals(HDFS_CLIENT))) {
      throw notAtomic(location, client.getName());
    }
    URI cluster = URI.create("hdfs://" + location.authority() + "/");
    if (location.authority().isEmpty()
        && !"hdfs".equals(FileSystem.getDefaultUri(configuration).getScheme())) {
      throw new StorageException(
          Kind.PERMANENT,
          location,
          "no NameNode is named; write hdfs://host:port/path, or set HADOOP_CONF_DIR",
          null);
    }
    try {
      // A private instance, so that closing it leaves the caller's cached one alone.
      return user.doAs(
          (PrivilegedExceptionAction<FileSystem>)
              () -> FileSystem.newInstance(cluster, configuration));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  private static StorageException notAtomic(Location location, String what) {
    return new StorageException(
        Kind.PERMANENT,
        location,
        what
            + " has no rename that refuses atomically to overwrite, so racing commits could erase"
            + " each other; use hdfs:// or that storage's own adapter",
        null);
  }

  private static boolean wasInterrupted(IOException failure) {
    return causes(failure)
            .anyMatch(
                link ->
                    link instanceof InterruptedException
                        || link instanceof ClosedByInterruptException)
        || (failure instanceof InterruptedIOException
            && causes(failure).noneMatch(SocketTimeoutException.class::isInstance)
            && firstLine(failure).toLowerCase(Locale.ROOT).contains("interrupt"));
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }

  private StorageException translate(Location location, IOException failure) {
    String detail = firstLine(failure);
    if (wasInterrupted(failure)) {
      // Hadoop's waits clear the mark, without which the call would be repeated.
      Thread.currentThread().interrupt();
      return new StorageException(Kind.TRANSIENT, location, "interrupted", failure);
    }
    if (meansAbsent(failure)) {
      return StorageException.notFound(location);
    }
    if (causes(failure).anyMatch(AccessControlException.class::isInstance)) {
      return new StorageException(
          Kind.PERMANENT,
          location,
          "access is denied (" + detail + "); run kinit, or run as a user who may write here",
          failure);
    }
    if (failure instanceof RemoteException remote) {
      Kind kind =
          PASSING_REFUSAL.matcher(String.valueOf(remote.getClassName())).matches()
              ? Kind.TRANSIENT
              : Kind.PERMANENT;
      return new StorageException(kind, location, "the NameNode refused: " + detail, failure);
    }
    if (failure instanceof ConnectException
        || failure instanceof ConnectTimeoutException
        || failure instanceof UnknownHostException) {
      // A NameNode that has never answered is far more likely mistyped than briefly away.
      return new StorageException(
          everAnswered ? Kind.TRANSIENT : Kind.PERMANENT,
          location,
          "no answer from the NameNode; check its host and port, and HADOOP_CONF_DIR",
          failure);
    }
    return new StorageException(Kind.TRANSIENT, location, "HDFS failed: " + detail, failure);
  }
}
