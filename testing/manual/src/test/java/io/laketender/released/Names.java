package io.laketender.released;

import com.google.cloud.storage.Storage;
import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import io.laketender.Laketender;
import io.laketender.Watcher;
import io.laketender.core.Cluster;
import io.laketender.core.Maintenance;
import io.laketender.core.option.Options;
import io.laketender.core.report.Report;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.TableFormat;
import io.laketender.storage.gcs.GcsStore;
import io.laketender.storage.hdfs.HdfsStore;
import io.laketender.storage.s3.S3Store;
import io.laketender.table.ducklake.DuckLake;
import io.laketender.table.ducklake.DuckLakeResult;
import io.laketender.table.ducklake.DuckLakeTableFormat;
import io.laketender.table.lance.LanceOptions;
import io.laketender.testkit.CountingStore;
import io.laketender.testkit.FaultyStore;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.ObjectStoreContract;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import software.amazon.awssdk.services.s3.S3Client;

/** The names that the manual gives in its tables and sentences. That this compiles is the test. */
final class Names {
  private Names() {}

  static Laketender.Builder builder(
      Cluster cluster, TableFormat format, Module module, DataSource dataSource) {
    return Laketender.builder()
        .storageOption("aws_endpoint", "")
        .memoryLimit(1L)
        .deleteRateLimit(1L)
        .fsync(true)
        .temporaryFolder(Path.of(""))
        .listener(
            progress ->
                List.of(progress.table(), progress.phase(), progress.done(), progress.total()))
        .clock(Clock.systemUTC())
        .cluster(cluster)
        .store("own", new FaultyStore(new CountingStore(new InMemoryStore())))
        .format(format)
        .format(DuckLakeTableFormat.over("NAME", dataSource))
        .module(module)
        .discoverAdapters(true);
  }

  static Laketender ownClients(
      S3Client s3Client,
      Storage storage,
      Configuration configuration,
      UserGroupInformation userGroupInformation) {
    return Laketender.builder()
        .store("s3", new S3Store(s3Client))
        .store("s3a", new S3Store(s3Client, Map.of()))
        .store("gs", new GcsStore(storage))
        .store("hdfs", new HdfsStore(configuration, userGroupInformation))
        .build();
  }

  static Multibinder<TableFormat> formats(Binder binder) {
    return Multibinder.newSetBinder(binder, TableFormat.class);
  }

  static List<Report> calls(Maintenance target, Watcher watcher) {
    Options options = LanceOptions.fromConfig(Map.of());
    DuckLake lake = target.as(DuckLake.class);
    return List.of(
        target.inspect(options),
        target.compact(options),
        target.index(options),
        target.cleanup(options),
        target.optimize(),
        target.verify(options),
        target.config(options),
        target.updateConfig(Map.of(), Set.of(), options),
        watcher.poll(),
        lake.rewriteDataFiles(options),
        lake.flushInlinedData(options),
        lake.expireSnapshots(options),
        lake.cleanupOldFiles(options),
        lake.deleteOrphanedFiles(options),
        lake.checkpoint(options),
        lake.listFiles(options));
  }

  static List<List<?>> parts(DuckLakeResult<?> result) {
    return List.of(result.rows(), result.notes(), result.failures());
  }

  static List<Object> storeMethods(ObjectStore store, Location location) {
    ObjectWriter writer = store.create(location, 1L);
    writer.append(store, location, 0L, 1L);
    return List.of(
        store.parallelism(),
        store.deleteBatchSize(),
        store.readAll(location),
        store.listFolders(location),
        store.canonical(location),
        StorageException.Kind.NOT_FOUND,
        StorageException.Kind.PERMANENT);
  }

  abstract static class ContractHooks extends ObjectStoreContract {
    @Override
    protected abstract Optional<AutoCloseable> denyDeleting(Location location) throws Exception;

    @Override
    protected abstract int listingPageSize();

    @Override
    protected abstract List<String> oddNames();
  }
}
