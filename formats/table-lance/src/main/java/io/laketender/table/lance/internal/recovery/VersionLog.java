package io.laketender.table.lance.internal.recovery;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.report.HistoryReport;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.table.lance.internal.layout.FilePaths;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.layout.ManifestListing;
import io.laketender.table.lance.internal.layout.RowCounts;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TextEntries;
import io.laketender.table.lance.internal.layout.VersionWriter;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Transaction;
import io.laketender.table.lance.proto.Writer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What each retained version of a branch did, and to how many rows and files it came. */
public record VersionLog(Environment environment, TableFolder table) {
  /** The property of a transaction that marks the first version after a purge. */
  public static final String PURGE_PROPERTY = "laketender.purge";

  private static final int FIRST_OPERATION = 100;

  /** By their field numbers in a transaction. */
  private static final List<String> OPERATIONS =
      List.of(
          "append",
          "delete",
          "overwrite",
          "index",
          "compaction",
          "add columns",
          "restore",
          "reserve ids",
          "update",
          "drop or rename columns",
          "config",
          "replace columns",
          "write-ahead log",
          "clone",
          "base paths",
          "overlay");

  public List<HistoryReport.Entry> entries() {
    ObjectStore store = environment.store();
    List<ObjectInfo> manifests = List.copyOf(ManifestListing.of(store, table).versions().values());
    // One that a cleanup takes meanwhile is no longer retained.
    return environment
        .io()
        .map(manifests, store.parallelism(), file -> Listings.unlessMissing(() -> entryOf(file)))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  static long liveRows(Manifest manifest) {
    return manifest.getFragmentsList().stream()
        .mapToLong(
            fragment -> fragment.getPhysicalRows() - fragment.getDeletionFile().getDeletedRows())
        .sum();
  }

  private HistoryReport.Entry entryOf(ObjectInfo stored) {
    ManifestFile file =
        RowCounts.corrected(
            environment.store(), table.location(), ManifestFile.read(environment.store(), stored));
    Manifest manifest = file.manifest();
    Transaction transaction = transactionOf(file);
    Writer writer = manifest.getWriter();
    return new HistoryReport.Entry(
        file.version(),
        manifest.hasTimestamp() ? file.committed() : stored.modified(),
        operationOf(transaction),
        (writer.getLibrary()
                + " "
                + (writer.getLibrary().equals("laketender")
                    ? writer.getBuild()
                    : writer.getVersion()))
            .strip(),
        Optional.ofNullable(
            TextEntries.toMap(transaction.getPropertiesList()).get(VersionWriter.RUN_PROPERTY)),
        liveRows(manifest),
        manifest.getFragmentsList().stream()
            .mapToLong(fragment -> FilePaths.dataFiles(fragment).size())
            .sum());
  }

  /** Empty if it is in neither the manifest nor a file of its own. */
  private Transaction transactionOf(ManifestFile file) {
    String name = file.manifest().getTransactionFile();
    ByteString bytes =
        file.transaction()
            .or(
                () ->
                    name.isEmpty()
                        ? Optional.empty()
                        : Listings.unlessMissing(
                            () ->
                                ByteString.copyFrom(
                                    environment
                                        .store()
                                        .readAll(
                                            table.folder(TableFolder.TRANSACTIONS).resolve(name)))))
            .orElse(ByteString.EMPTY);
    try {
      return Transaction.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(file.location(), "its transaction cannot be read", e);
    }
  }

  private static String operationOf(Transaction transaction) {
    if (TextEntries.toMap(transaction.getPropertiesList()).containsKey(PURGE_PROPERTY)) {
      return "purge";
    }
    return Stream.concat(
            Stream.of(transaction.getOperationCase().getNumber()),
            transaction.getUnknownFields().asMap().keySet().stream())
        .map(field -> field - FIRST_OPERATION)
        .filter(index -> index >= 0 && index < OPERATIONS.size())
        .findFirst()
        .map(OPERATIONS::get)
        .orElse("unknown");
  }
}
