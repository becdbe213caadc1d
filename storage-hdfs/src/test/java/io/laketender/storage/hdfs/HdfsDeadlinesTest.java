package io.laketender.storage.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.Location;
import io.laketender.testsupport.stores.SilentServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HdfsDeadlinesTest {
  private static final Location TABLE = Location.parse("hdfs://lake/table");

  private final SilentServer first = new SilentServer();
  private final SilentServer second = new SilentServer();

  @AfterEach
  void stop() throws IOException {
    first.close();
    second.close();
  }

  @Test
  void aCallTriesEachNameNodeOfANameServiceAndThenFails() {
    try (HdfsStore store = new HdfsStore(nameService(200))) {
      assertThatThrownBy(() -> store.stat(TABLE)).hasMessageStartingWith(TABLE.toString());
    }

    assertThat(first.connections()).isPositive();
    assertThat(second.connections()).isPositive();
    assertThat(first.connections() + second.connections()).isLessThanOrEqualTo(3);
  }

  @Test
  void anInterruptEndsTheWaitAndIsKept() {
    first.interruptCallerOnRequest();
    second.interruptCallerOnRequest();

    try (HdfsStore store = new HdfsStore(nameService(3_600_000))) {
      assertThatThrownBy(() -> store.stat(TABLE)).hasMessageEndingWith("interrupted");
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(first.connections() + second.connections()).isOne();
  }

  @Test
  void ourLimitsOutrankTheSiteFilesButNotAnOption(@TempDir Path site) throws IOException {
    Files.writeString(
        site.resolve("hdfs-site.xml"),
        "<configuration><property><name>dfs.client.failover.max.attempts</name><value>15</value></property></configuration>");

    Configuration limited =
        Deadlines.applyTo(
            SiteConfiguration.load(
                Map.of("ipc.client.connect.timeout", "7", "dfs.ha.namenodes.lake", "a,b,c"),
                Map.of("HADOOP_CONF_DIR", site.toString())));

    assertThat(limited.get("dfs.client.failover.max.attempts")).isEqualTo("3");
    assertThat(limited.get("ipc.client.connect.timeout")).isEqualTo("7");
  }

  private Configuration nameService(int timeoutMillis) {
    return SiteConfiguration.load(
        Map.of(
            "dfs.nameservices", "lake",
            "dfs.ha.namenodes.lake", "a,b",
            "dfs.namenode.rpc-address.lake.a", "127.0.0.1:" + first.port(),
            "dfs.namenode.rpc-address.lake.b", "127.0.0.1:" + second.port(),
            "dfs.client.failover.proxy.provider.lake",
                "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
            "dfs.client.failover.sleep.base.millis", "1",
            "ipc.client.rpc-timeout.ms", String.valueOf(timeoutMillis)),
        Map.of());
  }
}
