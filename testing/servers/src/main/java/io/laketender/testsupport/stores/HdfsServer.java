package io.laketender.testsupport.stores;

import io.laketender.core.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** A MiniDFSCluster with one DataNode. */
public final class HdfsServer implements TestServer {
  /** The most entries in one reply to a listing. */
  public static final int PAGE_SIZE = 20;

  private final MiniDFSCluster cluster;

  private HdfsServer(MiniDFSCluster cluster) {
    this.cluster = cluster;
  }

  /** A cluster that keeps its state below {@code directory}. */
  public static HdfsServer start(Path directory) {
    Configuration configuration = new Configuration();
    configuration.setInt("dfs.ls.limit", PAGE_SIZE);
    try {
      MiniDFSCluster cluster =
          new MiniDFSCluster.Builder(configuration, directory.toFile()).numDataNodes(1).build();
      cluster.waitActive();
      return new HdfsServer(cluster);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The superuser's view. */
  public FileSystem fileSystem() throws IOException {
    return cluster.getFileSystem();
  }

  @Override
  public Location root() {
    return new Location("hdfs", "127.0.0.1:" + cluster.getNameNodePort(), "");
  }

  @Override
  public Map<String, String> storageOptions() {
    // A close that outruns the DataNode's report would otherwise wait for 400 ms.
    return Map.of(
        "dfs.replication",
        "1",
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms",
        "5",
        "dfs.client.block.write.locateFollowingBlock.retries",
        "12");
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}
