package io.laketender.testsupport.lance;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** Small synthetic datasets written by Lance 12, one for each feature of the format. */
public final class LanceFixtures {
  private static final String ARCHIVE = "lance-fixtures.tar.xz";
  private static final String ARCHIVE_FOLDER = "lance/";
  private static final String DESCRIPTION_SUFFIX = ".json";
  private static final SortedMap<String, byte[]> FILES = unpack();

  private LanceFixtures() {}

  /** The name of every case, in alphabetical order. */
  public static List<String> names() {
    return FILES.keySet().stream()
        .filter(path -> path.endsWith(DESCRIPTION_SUFFIX) && !path.contains("/"))
        .map(path -> path.substring(0, path.length() - DESCRIPTION_SUFFIX.length()))
        .toList();
  }

  /** Writes a fresh copy of one case to {@code folder/<name>.lance} and returns that path. */
  public static Path copy(String name, Path folder) {
    String prefix = name + ".lance/";
    Map<String, byte[]> files = FILES.subMap(prefix, prefix + Character.MAX_VALUE);
    if (files.isEmpty()) {
      throw new IllegalArgumentException("No fixture " + name + "; there are " + names());
    }
    try {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        Path target = folder.resolve(file.getKey());
        Files.createDirectories(target.getParent());
        Files.write(target, file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return folder.resolve(prefix);
  }

  private static SortedMap<String, byte[]> unpack() {
    SortedMap<String, byte[]> files = new TreeMap<>();
    try (InputStream resource = requireNonNull(LanceFixtures.class.getResourceAsStream(ARCHIVE));
        TarArchiveInputStream archive = new TarArchiveInputStream(new XZInputStream(resource))) {
      for (TarArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
        if (entry.isFile()) {
          files.put(entry.getName().substring(ARCHIVE_FOLDER.length()), archive.readAllBytes());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }
}
