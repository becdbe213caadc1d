package com.example.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One version of a table: its files in order, and the id that the next new file gets. */
public record Manifest(long version, Instant committed, long nextId, List<DataFile> files) {
  static final Manifest EMPTY = new Manifest(0, Instant.EPOCH, 0, List.of());
  private static final String HEADER = "lines 1";
  private static final String END = "end";

  public Manifest {
    files = List.copyOf(files);
  }

  /** A draft of the following version. */
  public Manifest next(Instant now) {
    return new Manifest(version + 1, now, nextId, files);
  }

  /** With a new file where the first of the old ones was, or at the end if there are none. */
  public Manifest replace(List<DataFile> old, DataFile added) {
    List<DataFile> changed = new ArrayList<>(files);
    changed.add(old.isEmpty() ? files.size() : files.indexOf(old.get(0)), added.withId(nextId));
    changed.removeAll(old);
    return new Manifest(version, committed, nextId + 1, changed);
  }

  Manifest delete(int file, int position) {
    List<DataFile> changed = new ArrayList<>(files);
    changed.set(file, files.get(file).withDeleted(position));
    return new Manifest(version, committed, nextId, changed);
  }

  public boolean names(DataFile file) {
    return files.stream().anyMatch(own -> own.path().equals(file.path()));
  }

  public byte[] toBytes() {
    List<String> lines = new ArrayList<>(List.of(HEADER, committed.toString(), "" + nextId));
    files.forEach(file -> lines.add(file.toLine()));
    lines.add(END);
    return (String.join("\n", lines) + "\n").getBytes(UTF_8);
  }

  /** Strict, because the files that a manifest seems not to name get deleted. */
  static Manifest parse(Location location, long version, byte[] content) {
    List<String> lines = new String(content, UTF_8).lines().toList();
    if (lines.indexOf(HEADER) != 0 || lines.indexOf(END) != lines.size() - 1) {
      throw new DamagedFileException(location, "it is not a whole manifest of '" + HEADER + "'");
    }
    try {
      return new Manifest(
          version,
          Instant.parse(lines.get(1)),
          Long.parseLong(lines.get(2)),
          lines.subList(3, lines.size() - 1).stream().map(DataFile::parse).toList());
    } catch (RuntimeException e) {
      throw new DamagedFileException(location, "a line is malformed", e);
    }
  }
}
