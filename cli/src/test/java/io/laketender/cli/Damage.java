package io.laketender.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Does to files what bad disks and careless people do. */
final class Damage {
  private Damage() {}

  /** Removes the first of every three files below these folders, and returns them. */
  static List<Path> removeAThird(Path... folders) throws IOException {
    List<Path> files =
        Stream.of(folders)
            .filter(Files::isDirectory)
            .flatMap(folder -> Disk.files(folder).keySet().stream())
            .toList();
    List<Path> removed =
        IntStream.range(0, files.size())
            .filter(index -> index % 3 == 0)
            .mapToObj(files::get)
            .toList();
    for (Path file : removed) {
      Files.delete(file);
    }
    return removed;
  }

  static void cutShort(Path file) throws IOException {
    byte[] content = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(content, content.length / 2));
  }

  static void flipAByte(Path file) throws IOException {
    byte[] content = Files.readAllBytes(file);
    content[content.length / 8] ^= 1;
    Files.write(file, content);
  }

  /** Moves a folder out of the way, so that nothing can read it under its name. */
  static void hide(Path folder) throws IOException {
    Files.move(folder, folder.resolveSibling(folder.getFileName() + ".hidden"));
  }
}
