package io.laketender.benchmarks.race;

import io.laketender.benchmarks.race.Suite.Contents;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Keeps generated inputs from one benchmark run to the next, and hands out clones of them. */
public final class WorkDirectory {
  /** Small enough for the kernel not to start writing it to disk. */
  private static final long MAX_SCRATCH_BYTES = 1536L << 20;

  private final Path root;
  private final Consumer<String> log;

  public WorkDirectory(Path root, Consumer<String> log) {
    this.root = root.toAbsolutePath();
    this.log = log;
  }

  /** The workload's table, written on first use. Only a finished one gets its final name. */
  public Path input(Suite suite, Workload workload, int files) throws IOException {
    String name = String.join("-", suite.inputName(), workload.toString(), Integer.toString(files));
    return input(
        name,
        directory -> {
          suite.write(workload, files, directory);
          Trees.flush(directory);
        });
  }

  /** What the format's reader finds in an input. It is noted beside it, since that takes long. */
  public Contents contents(Suite suite, Path input) throws IOException {
    Path note = input.resolveSibling(input.getFileName() + ".contents");
    if (!Files.exists(note)) {
      Contents it = suite.contents(input);
      Files.write(
          note,
          LongStream.of(
                  it.rows(),
                  it.fingerprint(),
                  it.files(),
                  it.bytes(),
                  it.versions(),
                  it.waitingRows())
              .mapToObj(Long::toString)
              .toList());
    }
    long[] it = Files.readAllLines(note).stream().mapToLong(Long::parseLong).toArray();
    return new Contents(it[0], it[1], it[2], it[3], it[4], it[5]);
  }

  /** A table that {@code writer} puts into an empty directory on first use. */
  public Path input(String name, Job writer) throws IOException {
    Path input = root.resolve("inputs").resolve(name.replaceAll("[^\\w.-]+", "-"));
    if (!Files.exists(input)) {
      log.accept("writing " + input);
      Path unfinished = root.resolve("inputs").resolve("unfinished");
      Trees.delete(unfinished);
      writer.run(Files.createDirectories(unfinished));
      Files.deleteIfExists(input.resolveSibling(input.getFileName() + ".contents"));
      Files.move(unfinished, input);
    }
    return input;
  }

  /**
   * A fresh clone. Data files never change and so are shared by hard link, unless the job is to
   * delete them: dropping a link is less work than freeing a file.
   */
  public Path freshClone(Path input, Workload workload, String name) throws IOException {
    Path clone = vacant(name);
    Trees.clone(input, clone, file -> !workload.prunes() && isDataFile(file));
    if (workload.prunes()) {
      Trees.flush(clone);
    }
    return clone;
  }

  /** A fresh clone that shares its manifests too, for tables with too many to copy. */
  public Path linkedClone(Path input, String name) throws IOException {
    Path clone = vacant(name);
    Trees.clone(input, clone, file -> isDataFile(file) || file.toString().endsWith(".manifest"));
    return clone;
  }

  /** A place among the clones with nothing in it. */
  public Path vacant(String name) throws IOException {
    Path place = root.resolve("clones").resolve(name);
    Trees.delete(place);
    return place;
  }

  /**
   * Fills page cache and frees it again. A virtual machine may give idle memory back to its host,
   * and without this, the order of the runs would decide who pays for getting it back.
   */
  public void touchFreeMemory(long bytes) throws IOException {
    Path scratch = vacant("scratch");
    Files.createDirectories(scratch.getParent());
    byte[] block = new byte[1 << 20];
    try (OutputStream out = Files.newOutputStream(scratch, StandardOpenOption.CREATE_NEW)) {
      for (long left = Math.min(bytes, MAX_SCRATCH_BYTES); left > 0; left -= block.length) {
        out.write(block);
      }
    }
    Files.delete(scratch);
  }

  public void removeClones() throws IOException {
    Trees.delete(root.resolve("clones"));
  }

  private static boolean isDataFile(Path file) {
    String name = file.getFileName().toString();
    // MinIO keeps the bytes of a large object in files that are named like part.1.
    return name.endsWith(".lance") || name.endsWith(".parquet") || name.startsWith("part.");
  }
}
