package com.example.lines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A file of UTF-8 text with one row on each line, as one version sees it.
 *
 * @param path from the table's folder
 * @param deleted the positions of the rows that are deleted
 */
public record DataFile(long id, String path, int rows, long bytes, Set<Integer> deleted) {
  public static final String FOLDER = "data";
  private static final Pattern PATH = Pattern.compile(FOLDER + "/[0-9a-f-]{36}[^/]*\\.txt");

  public DataFile {
    deleted = Set.copyOf(deleted);
  }

  /** Writes a file under a name that nobody else picks. It gets its id when it is committed. */
  public static DataFile write(ObjectStore store, Location root, String mark, Stream<String> rows) {
    String path = FOLDER + "/" + UUID.randomUUID() + mark + ".txt";
    try (ObjectWriter writer = store.create(root.resolve(path))) {
      AtomicInteger count = new AtomicInteger();
      rows.forEachOrdered(
          row -> {
            writer.write(UTF_8.encode(row + "\n"));
            count.incrementAndGet();
          });
      writer.finish();
      return new DataFile(0, path, count.get(), writer.size(), Set.of());
    }
  }

  /** Whether {@link #write} could have chosen this path. */
  public static boolean isPath(String path) {
    return PATH.matcher(path).matches();
  }

  /** The rows that are not deleted. It holds the whole file in memory. */
  public List<String> liveRows(ObjectStore store, Location root) {
    byte[] content = store.readAll(root.resolve(path));
    List<String> lines = new String(content, UTF_8).lines().toList();
    if (content.length != bytes || lines.size() != rows) {
      throw new DamagedFileException(
          root.resolve(path), "it should have " + rows + " lines in " + bytes + " bytes");
    }
    return IntStream.range(0, rows)
        .filter(position -> !deleted.contains(position))
        .mapToObj(lines::get)
        .toList();
  }

  DataFile withId(long newId) {
    return new DataFile(newId, path, rows, bytes, deleted);
  }

  DataFile withDeleted(int position) {
    Set<Integer> more = new HashSet<>(deleted);
    more.add(Objects.checkIndex(position, rows));
    return new DataFile(id, path, rows, bytes, more);
  }

  /** The id, path, rows and bytes, and then each deleted position, with spaces between them. */
  public String toLine() {
    return Stream.concat(Stream.of(id, path, rows, bytes), deleted.stream().sorted())
        .map(String::valueOf)
        .collect(joining(" "));
  }

  public static DataFile parse(String line) {
    String[] words = line.split(" ");
    return new DataFile(
        Long.parseLong(words[0]),
        words[1],
        Integer.parseInt(words[2]),
        Long.parseLong(words[3]),
        Stream.of(words).skip(4).map(Integer::valueOf).collect(toSet()));
  }
}
