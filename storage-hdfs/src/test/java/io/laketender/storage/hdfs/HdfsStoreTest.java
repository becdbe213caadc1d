package io.laketender.storage.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Guice;
import com.google.inject.Key;
import com.google.inject.Module;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.core.storage.StoreFactory;
import io.laketender.core.storage.StoreFactory.Settings;
import io.laketender.testkit.ObjectStoreContract;
import io.laketender.testsupport.stores.HdfsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsStoreTest extends ObjectStoreContract {
  private static final Optional<Location> REAL_ROOT = realRoot("hdfs");
  private static final UserGroupInformation GUEST = UserGroupInformation.createRemoteUser("guest");

  @TempDir static Path state;
  private static HdfsServer server;
  private static ObjectStore store;

  @BeforeAll
  static void start() throws IOException {
    server = HdfsServer.start(state);
    permit(server.root(), "777");
    // Not the superuser, to whom no permission applies.
    store =
        REAL_ROOT.isPresent()
            ? HdfsStore.open(new Settings(Map.of(), true))
            : new HdfsStore(configuration(), UserGroupInformation.createRemoteUser("tender"));
  }

  @AfterAll
  static void stop() {
    store.close();
    server.close();
  }

  @Override
  protected ObjectStore store() {
    return store;
  }

  @Override
  protected Location root() {
    return REAL_ROOT.orElse(server.root());
  }

  @Override
  protected int listingPageSize() {
    return REAL_ROOT.isPresent() ? super.listingPageSize() : HdfsServer.PAGE_SIZE;
  }

  @Override
  protected List<String> oddNames() {
    return super.oddNames().stream().filter(name -> !name.contains(":")).toList();
  }

  @Override
  protected Optional<AutoCloseable> denyDeleting(Location location) throws IOException {
    if (REAL_ROOT.isPresent()) {
      return Optional.empty();
    }
    permit(location.parent(), "555");
    return Optional.of(() -> permit(location.parent(), "755"));
  }

  @Test
  void aColonInANameIsRefusedWithTheReason() {
    assertThatThrownBy(() -> put(at("t=12:30/file"), new byte[1]))
        .hasMessageContainingAll(at("t=12:30/file").toString(), "must not contain ':'");
  }

  @Test
  void theLoginThatBuiltTheStoreIsUsedLater() throws IOException {
    Location guarded = server.root().resolve("guarded");
    server.fileSystem().mkdirs(new org.apache.hadoop.fs.Path("/guarded"));

    try (HdfsStore guest =
        GUEST.doAs((PrivilegedAction<HdfsStore>) () -> new HdfsStore(configuration()))) {
      assertThatThrownBy(() -> guest.putIfAbsent(guarded.resolve("file"), new byte[1]))
          .hasMessageContainingAll(guarded.toString(), "access is denied", "user=guest", "kinit")
          .hasMessageNotContaining("\n");
    }
  }

  @Test
  void theSiteFilesNameTheCluster(@TempDir Path site) throws IOException {
    Files.writeString(
        site.resolve("core-site.xml"),
        "<configuration><property><name>fs.defaultFS</name><value>"
            + server.root()
            + "</value></property></configuration>");
    Location implied = Location.parse("hdfs:///site/file");

    try (HdfsStore configured =
        new HdfsStore(
            SiteConfiguration.load(
                server.storageOptions(), Map.of("HADOOP_CONF_DIR", site.toString())))) {
      assertThat(configured.putIfAbsent(implied, new byte[1])).isTrue();
      assertThat(configured.list(implied.parent()))
          .extracting(ObjectInfo::location)
          .containsExactly(implied);
      assertThat(configured.canonical(implied)).isEqualTo(server.root().resolve("site/file"));
    }
  }

  @Test
  void badSiteFilesAreNamed(@TempDir Path site) throws IOException {
    Files.writeString(site.resolve("hdfs-site.xml"), "<configuration");

    assertThatThrownBy(
            () -> SiteConfiguration.load(Map.of(), Map.of("HADOOP_CONF_DIR", site.toString())))
        .hasMessageContaining("hdfs-site.xml is not a valid");
    assertThatThrownBy(
            () -> SiteConfiguration.load(Map.of(), Map.of("HADOOP_CONF_DIR", site + "/missing")))
        .hasMessageContaining("not a folder");
  }

  @Test
  void aLocationWithoutANameNodeSaysHowToGiveOne() {
    try (HdfsStore bare = new HdfsStore(configuration())) {
      assertThatThrownBy(() -> bare.stat(Location.parse("hdfs:///table")))
          .hasMessageContainingAll("hdfs:///table", "HADOOP_CONF_DIR");
    }
  }

  @Test
  void theDefaultPortIsAnAlias() {
    assertThat(store.canonical(Location.parse("hdfs://LocalHost:8020/t")))
        .isEqualTo(Location.parse("hdfs://localhost/t"));
  }

  @Test
  void aFileSystemWithoutAnAtomicRenameIsRefused(@TempDir Path directory) {
    Configuration disguised = configuration();
    disguised.set("fs.hdfs.impl", RawLocalFileSystem.class.getName());

    try (HdfsStore other = new HdfsStore(disguised)) {
      for (Location location :
          List.of(
              Location.of(directory.resolve("file")), server.root().resolve(directory + "/file"))) {
        assertThatThrownBy(() -> other.putIfAbsent(location, new byte[1]))
            .hasMessageContainingAll(location.toString(), "refuses atomically to overwrite");
      }
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aNameNodeThatIsNotThereFailsAtOnce() throws IOException {
    try (Socket notListening = new Socket();
        HdfsStore lost = new HdfsStore(configuration())) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Location table = Location.parse("hdfs://127.0.0.1:" + notListening.getLocalPort() + "/table");

      assertFails(Kind.PERMANENT, table, () -> lost.stat(table));
      assertThatThrownBy(() -> lost.stat(table)).hasMessageContaining("check its host and port");
    }
  }

  @Test
  void theModuleIsFoundAndServesTheCluster() {
    StoreFactory factory =
        Guice.createInjector(ServiceLoader.load(Module.class))
            .getInstance(new Key<Map<String, StoreFactory>>() {})
            .get("hdfs");
    Location file = server.root().resolve("module/file");

    try (ObjectStore found = factory.open(new Settings(server.storageOptions(), false))) {
      assertThat(found.putIfAbsent(file, randomBytes(4))).isTrue();
      assertThat(found.readAll(file)).isEqualTo(randomBytes(4));
    }
  }

  private static Configuration configuration() {
    return SiteConfiguration.load(server.storageOptions(), Map.of());
  }

  private static void permit(Location folder, String mode) throws IOException {
    server
        .fileSystem()
        .setPermission(new org.apache.hadoop.fs.Path("/" + folder.path()), new FsPermission(mode));
  }
}
