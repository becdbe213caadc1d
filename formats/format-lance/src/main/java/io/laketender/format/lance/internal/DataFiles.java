package io.laketender.format.lance.internal;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.legacy.LegacyFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.read.ReadAhead;
import io.laketender.format.lance.internal.rewrite.LeafDigest;
import io.laketender.format.lance.internal.rewrite.Rewrite;
import io.laketender.format.lance.internal.rewrite.SidecarCheck;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.schema.TableSchema;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Rewrites, checks and fingerprints the data files of fragments. */
public final class DataFiles {
  private DataFiles() {}

  /** Writes the sources' live rows, in order, into new files. There are none if no row is live. */
  public static List<WrittenFile> rewrite(RewriteRequest request, RewriteContext context) {
    return new Rewrite(request, context).run();
  }

  /** Why fragments of this schema cannot be rewritten into this file version, if they cannot. */
  public static Optional<String> obstacle(SchemaRecord schema, FileVersion version) {
    try {
      TableSchema.of(schema).requireFits(version);
      return Optional.empty();
    } catch (UnsupportedTableException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  /** The rows that a file of any version counts itself. */
  public static long countRows(ObjectStore store, DataFile file) {
    return file.version() == FileVersion.V0_1
        ? LegacyFile.open(store, file).rows()
        : countRows(store, file.location(), file.size());
  }

  /** The rows that a 2.x file's own footer counts. A {@code size} of 0 is looked up. */
  public static long countRows(ObjectStore store, Location file, long size) {
    return OpenFile.open(store, file, size).summary().getRows();
  }

  /**
   * Reads a fragment's footers, and throws unless each column that it has holds the fragment's
   * rows, and the sidecars of its blobs are there.
   */
  public static void checkFooters(SchemaRecord schema, StoredFragment fragment, ObjectStore store) {
    List<Leaf> leaves = TableSchema.of(schema).leaves();
    OpenFragment open = new OpenFragment(fragment, leaves, store);
    leaves.forEach(leaf -> SidecarCheck.require(open, leaf, store));
  }

  /**
   * Reads a new file's footer back, and throws unless it has every field, each with the rows
   * written.
   */
  public static void check(SchemaRecord schema, WrittenFile written, ObjectStore store) {
    List<Leaf> leaves = TableSchema.of(schema).leaves();
    Location location = written.file().location();
    OpenFragment fragment =
        new OpenFragment(StoredFragment.of(0, written.rows(), written.file()), leaves, store);
    for (Leaf leaf : leaves) {
      if (!fragment.has(leaf)) {
        throw new DamagedFileException(location, "it lacks the column of " + leaf);
      }
      long counted =
          fragment
              .stored(leaf)
              .map(stored -> stored.file().summary().getRows())
              .orElse(written.rows());
      if (counted != written.rows()) {
        throw new DamagedFileException(
            location, "it counts " + counted + " rows, but should have " + written.rows());
      }
    }
    for (Location sidecar : written.sidecars()) {
      if (store.stat(sidecar).isEmpty()) {
        throw StorageException.notFound(sidecar);
      }
    }
  }

  /** Decodes every live row of a fragment, and throws if one does not decode. */
  public static void checkValues(
      SchemaRecord schema, StoredFragment fragment, RewriteContext context) {
    boolean legacy = fragment.files().stream().anyMatch(file -> file.version() == FileVersion.V0_1);
    fingerprint(legacy ? LegacyFile.asStored(schema) : schema, List.of(fragment), context);
  }

  /**
   * Decodes every live row, and digests them in order. Encodings, file versions and fragment
   * boundaries do not matter.
   */
  public static String fingerprint(
      SchemaRecord schema, List<StoredFragment> fragments, RewriteContext context) {
    List<Leaf> leaves = TableSchema.of(schema).leaves();
    Map<Leaf, LeafDigest> digests = new LinkedHashMap<>();
    leaves.forEach(leaf -> digests.put(leaf, new LeafDigest(leaf)));
    for (ReadAhead sources = ReadAhead.withPages(fragments, leaves, context); sources.hasNext(); ) {
      List<OpenFragment> group = sources.nextGroup();
      context
          .workers()
          .run(
              digests.values().stream()
                  .<Runnable>map(
                      digest -> () -> group.forEach(source -> digest.add(source, context)))
                  .toList());
    }
    Sink parts = new Sink();
    digests.values().forEach(digest -> digest.writeTo(parts));
    return UUID.nameUUIDFromBytes(Arrays.copyOf(parts.array(), parts.size())).toString();
  }
}
