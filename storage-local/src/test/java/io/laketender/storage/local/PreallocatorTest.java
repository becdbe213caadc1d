package io.laketender.storage.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreallocatorTest {
  private static final int LENGTH = Preallocator.MIN_BYTES;

  private Path file;

  @BeforeEach
  void writeAFileOnExt4(@TempDir Path folder) throws IOException {
    assumeTrue(Files.getFileStore(folder).type().equals("ext4"), "needs ext4");
    file = Files.writeString(folder.resolve("file"), "kept");
  }

  @Test
  void reservesBlocksAndChangesNoByte() throws IOException {
    new Preallocator(file).reserve(0, LENGTH);

    assertThat(bytesOnDisk()).isGreaterThanOrEqualTo(LENGTH);
    assertThat(file).hasContent("kept");
  }

  @Test
  void leavesAShortWriteAlone() throws IOException {
    new Preallocator(file).reserve(0, LENGTH - 1);

    assertThat(bytesOnDisk()).isLessThan(LENGTH / 2);
  }

  @Test
  void neverBringsBackARemovedFile() throws IOException {
    Preallocator preallocator = new Preallocator(file);
    preallocator.reserve(0, LENGTH);
    Files.delete(file);

    preallocator.reserve(LENGTH, LENGTH);

    assertThat(file).doesNotExist();
  }

  @Test
  void doesNothingWithoutJna() throws Exception {
    URL[] ownClasses = {Preallocator.class.getProtectionDomain().getCodeSource().getLocation()};
    try (var loader = new URLClassLoader(ownClasses, ClassLoader.getPlatformClassLoader())) {
      Class<?> isolated = loader.loadClass(Preallocator.class.getName());
      var constructor = isolated.getDeclaredConstructor(Path.class);
      var reserve = isolated.getDeclaredMethod("reserve", long.class, long.class);
      constructor.setAccessible(true);
      reserve.setAccessible(true);

      reserve.invoke(constructor.newInstance(file), 0, LENGTH);
    }

    assertThat(bytesOnDisk()).isLessThan(LENGTH / 2);
  }

  private long bytesOnDisk() throws IOException {
    Process stat = new ProcessBuilder("stat", "-c", "%b", file.toString()).start();
    return 512 * Long.parseLong(stat.inputReader().readLine());
  }
}
