package io.laketender.testsupport.ducklake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** The fixture archive, unpacked into memory once. */
final class Archive {
  private static final SortedMap<String, byte[]> FILES = unpack();

  private Archive() {}

  static List<String> caseNames() {
    return FILES.keySet().stream()
        .map(name -> name.substring(0, name.indexOf('/')))
        .distinct()
        .toList();
  }

  static Optional<String> text(String name) {
    return Optional.ofNullable(FILES.get(name)).map(bytes -> new String(bytes, UTF_8));
  }

  static void copy(String folder, Path target) {
    try {
      Files.createDirectories(target.resolve("data"));
      for (var file : FILES.subMap(folder + "/", folder + "/\uffff").entrySet()) {
        Path path = target.resolve(file.getKey().substring(folder.length() + 1));
        Files.createDirectories(path.getParent());
        Files.write(path, file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static SortedMap<String, byte[]> unpack() {
    SortedMap<String, byte[]> files = new TreeMap<>();
    try (InputStream resource = requireNonNull(Archive.class.getResourceAsStream("lakes.tar.xz"));
        var tar =
            new TarArchiveInputStream(
                new XZCompressorInputStream(new BufferedInputStream(resource)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (!entry.isDirectory()) {
          String name = entry.getName().substring("ducklake/".length());
          files.put(name, entry.isLink() ? linked(files, entry) : tar.readAllBytes());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  private static byte[] linked(Map<String, byte[]> files, TarArchiveEntry link) {
    return requireNonNull(files.get(link.getLinkName().substring("ducklake/".length())));
  }
}
