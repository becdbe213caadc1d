package io.laketender.distribution;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Copies the libraries that the command's jar names, less the native code of other platforms. */
public final class PlatformLibraries {
  private PlatformLibraries() {}

  /** Takes the command's jar, the platform, and the folder to fill. */
  public static void main(String[] arguments) throws IOException {
    Path command = Path.of(arguments[0]);
    Platform platform = Platform.named(arguments[1]);
    Path folder = Files.createDirectories(Path.of(arguments[2]));
    try (DirectoryStream<Path> earlier = Files.newDirectoryStream(folder)) {
      for (Path jar : earlier) {
        Files.delete(jar);
      }
    }
    for (String name : classPathOf(command)) {
      Path library = command.resolveSibling(name);
      thin(Files.copy(library, folder.resolve(library.getFileName())), platform);
    }
    try (DirectoryStream<Path> unpacked =
        Files.newDirectoryStream(command.resolveSibling("lib"), "*.so_*")) {
      for (Path library : unpacked) {
        if (!platform.canDoWithout(library.getFileName().toString())) {
          Files.copy(library, folder.resolve(library.getFileName()));
        }
      }
    }
  }

  private static List<String> classPathOf(Path command) throws IOException {
    try (JarFile jar = new JarFile(command.toFile())) {
      return List.of(jar.getManifest().getMainAttributes().getValue("Class-Path").split(" "));
    }
  }

  /** The zip file system keeps the other entries as they are, without compressing them anew. */
  private static void thin(Path jar, Platform platform) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.toList()) {
        if (platform.canDoWithout(entry.toString().substring(1))) {
          Files.delete(entry);
        }
      }
    }
  }
}
