package io.laketender.executor.internal.recovery;

import io.laketender.core.DamagedFileException;
import io.laketender.core.LaketenderException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import io.laketender.core.table.Verifiable;
import io.laketender.executor.internal.runtime.Failures;
import io.laketender.executor.internal.runtime.Resources;
import io.laketender.executor.internal.runtime.TaskPool;
import java.util.List;
import java.util.Optional;

/** How the check of one file ended. */
public record Finding(Location file, long soundBytes, Optional<LaketenderException> fault) {
  public static Finding of(Verifiable.FileCheck check, RewriteContext context) {
    Location file = check.location();
    try {
      long size = requireSize(context.store(), check);
      check.content().accept(context);
      return new Finding(file, size, Optional.empty());
    } catch (RuntimeException e) {
      return new Finding(file, 0, Optional.of(Failures.explain(file.toString(), e)));
    }
  }

  /** Checks the files in parallel. */
  public static List<Finding> ofAll(
      List<Verifiable.FileCheck> checks, Resources resources, Options options) {
    try (TaskPool pool = new TaskPool(resources, options, checks.size())) {
      RewriteContext context = pool.context(pool.newStore(), rows -> {});
      return pool.map(checks, check -> of(check, context));
    }
  }

  /** The size of a file that is there, and as large as its metadata says. */
  static long requireSize(ObjectStore store, Verifiable.FileCheck check) {
    Location file = check.location();
    long size =
        store.stat(file).orElseThrow(() -> new DamagedFileException(file, "it is missing")).size();
    long expected = check.size().orElse(size);
    if (size != expected) {
      throw new DamagedFileException(
          file, "it has %d bytes instead of %d".formatted(size, expected));
    }
    return size;
  }

  /**
   * The file that was seen to be missing or damaged, which may be one that the checked file refers
   * to. A file that is not understood, or that the store would not give, may well be sound.
   */
  Optional<Location> damagedFile() {
    return fault.flatMap(
        cause -> {
          if (cause instanceof StorageException e && e.kind() == StorageException.Kind.NOT_FOUND) {
            return Optional.of(e.location());
          }
          return cause instanceof DamagedFileException e ? Optional.of(e.file()) : Optional.empty();
        });
  }

  /**
   * Throws the fault, if it leaves open whether the file can be read, and might be gone next time.
   */
  void throwIfUnsettled() {
    if (damagedFile().isEmpty() && fault.orElse(null) instanceof StorageException refusal) {
      throw refusal;
    }
  }
}
