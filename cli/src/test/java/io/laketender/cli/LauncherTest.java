package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.ScratchFolder;
import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.LakeCase;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code bin/laketender} does for a container: its heap, and its temporary files. */
class LauncherTest {
  @TempDir Path folder;
  private Path temporary;
  private int runs;

  /** An installed copy, whose jar only points at this test's class path. */
  @BeforeEach
  void install() throws IOException {
    temporary = Files.createDirectory(folder.resolve("my temp"));
    Files.createDirectories(folder.resolve("bin"));
    Files.copy(
        Path.of("../bin/laketender"),
        folder.resolve("bin/laketender"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.createFile(Files.createDirectory(folder.resolve("lib")).resolve("laketender-core.jar"));
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> new File(entry).toURI().toString())
            .collect(Collectors.joining(" ")));
    try (OutputStream file = Files.newOutputStream(folder.resolve("laketender.jar"))) {
      new JarOutputStream(file, manifest).close();
    }
  }

  @Test
  void theHeapTakesMoreThanHalfOfASmallContainer() throws Exception {
    String flags = launch("-XX:MaxRAM=512m -XX:+PrintCommandLineFlags", "--version").exitsWith(0);

    assertThat(Long.parseLong(flags.replaceFirst("(?s).*-XX:MaxHeapSize=(\\d+).*", "$1")) >> 20)
        .isBetween(300L, 320L);
  }

  @Test
  void theNextRunRemovesWhatAKilledOneLeftAndNothingOfALiveOne() throws Exception {
    String lake = lake(CatalogKind.DUCKDB);
    String unusable = "-Djava.io.tmpdir=" + Files.createFile(folder.resolve("no-folder"));
    Path bystander = Files.createDirectory(temporary.resolve("laketender-notes"));

    try (ScratchFolder live = ScratchFolder.below(temporary)) {
      try (Child watch = launch(unusable, "watch", lake, "--temp-dir", temporary)) {
        while (unpackedLibraries().isEmpty()) {
          assertThat(watch.process().isAlive()).as(Files.readString(watch.log())).isTrue();
          Thread.sleep(50);
        }
        // A second folder of this process must not cost the first one its lock.
        ScratchFolder.below(temporary).close();
        assertThat(unpackedLibraries()).isNotEmpty();
        watch.process().destroyForcibly().waitFor();
      }

      launch(unusable, "inspect", lake, "--temp-dir=" + temporary).exitsWith(0);

      assertThat(temporary.toFile().list())
          .containsExactlyInAnyOrder(live.path().toFile().getName(), bystander.toFile().getName());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DUCKDB", "SQLITE"})
  void anUnusableTemporaryFolderIsOneLineWithTheRemedy(CatalogKind catalog) throws Exception {
    Path unusable = Files.createFile(folder.resolve("no-folder"));

    assertThat(launch("-Djava.io.tmpdir=" + unusable, "inspect", lake(catalog)).exitsWith(1))
        .containsOnlyOnce("error: ")
        .contains(unusable + " cannot be written to", "--temp-dir")
        .doesNotContain("\tat ");
  }

  private String lake(CatalogKind catalog) {
    return LakeCase.named("checkpoint_defaults").load(catalog, folder).target();
  }

  private List<String> unpackedLibraries() {
    return Stream.of(temporary.toFile().listFiles())
        .flatMap(run -> Stream.ofNullable(run.list()).flatMap(Stream::of))
        .filter(name -> name.contains("duckdb"))
        .toList();
  }

  private Child launch(String jvmOptions, Object... arguments) throws IOException {
    Path log = folder.resolve("log" + ++runs);
    ProcessBuilder launcher =
        new ProcessBuilder(
            Stream.concat(Stream.of(folder.resolve("bin/laketender")), Stream.of(arguments))
                .map(Object::toString)
                .toList());
    launcher.environment().remove("JAVA_TOOL_OPTIONS");
    launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
    launcher.environment().put("LAKETENDER_OPTS", "-XX:TieredStopAtLevel=1 " + jvmOptions);
    // A first run makes no class archive.
    launcher.environment().put("LAKETENDER_CACHE", folder.resolve("cache" + runs).toString());
    return new Child(launcher.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }
}
