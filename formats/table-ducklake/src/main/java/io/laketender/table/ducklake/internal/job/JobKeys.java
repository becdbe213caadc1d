package io.laketender.table.ducklake.internal.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKey;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.table.ducklake.internal.catalog.DataPath;
import io.laketender.table.ducklake.internal.catalog.StoredKeys;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys of a job in an encrypted lake. No task or result shows one: those of the inputs are read
 * from the catalog, and those of new files travel wrapped in the key of the first input.
 */
public final class JobKeys {
  /** Wraps the keys of flushed rows, which have no input file. */
  private static final FileKey OF_THIS_PROCESS = FileKey.generate();

  private final Map<Location, FileKey> inputs = new HashMap<>();
  private final FileKey wrapping;

  private JobKeys(Job job, List<Long> ids, Map<Long, StoredKeys.Entry> stored) {
    DataPath folder = new DataPath(job.table().folder());
    for (StoredKeys.Entry file : stored.values()) {
      file.key().ifPresent(key -> inputs.put(folder.resolve(file.path()), key));
    }
    wrapping =
        ids.stream()
            .findFirst()
            .map(stored::get)
            .flatMap(StoredKeys.Entry::key)
            .orElse(OF_THIS_PROCESS);
  }

  /** Empty if an input has left the catalog, so that the job can no longer be committed. */
  public static Optional<JobKeys> read(Sql sql, Job job) {
    List<Long> ids =
        job.witnesses().stream()
            .flatMap(
                file -> Stream.concat(Stream.of(file.dataFileId()), file.deleteFileIds().stream()))
            .toList();
    Map<Long, StoredKeys.Entry> stored = StoredKeys.of(sql, ids);
    return stored.keySet().containsAll(ids)
        ? Optional.of(new JobKeys(job, ids, stored))
        : Optional.empty();
  }

  FileKeys ofInputs() {
    return FileKeys.of(inputs);
  }

  /** The output, with the keys that its files were written under. */
  Job.Output wrap(Job.Output output, FileKeys keys) {
    return output.withKeys(
        output
            .locations()
            .collect(
                toMap(Location::name, file -> wrapping.wrap(requireNonNull(keys.keyOf(file))))));
  }

  /** Whether this process can know the output's keys. */
  boolean canUnwrap(Job.Output output) {
    return output.locations().allMatch(file -> unwrap(output, file).isPresent());
  }

  public FileKeys ofInputsAnd(Job.Output output) {
    Map<Location, FileKey> keys = new HashMap<>(inputs);
    output
        .locations()
        .forEach(file -> keys.put(file, unwrap(output, file).orElseThrow(() -> unknown(file))));
    return FileKeys.of(keys);
  }

  private Optional<FileKey> unwrap(Job.Output output, Location file) {
    return Optional.ofNullable(output.wrappedKeys().get(file.name())).flatMap(wrapping::unwrap);
  }

  private static LaketenderException unknown(Location file) {
    return new LaketenderException(
        "the key of %s is known only to the process that wrote it, since no result holds a key; flush an encrypted lake in one call, such as optimize"
            .formatted(file));
  }
}
