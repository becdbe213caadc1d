package io.laketender.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.ducklake.CatalogKind;
import io.laketender.testsupport.ducklake.History;
import io.laketender.testsupport.ducklake.LakeCase;
import io.laketender.testsupport.ducklake.LakeReader;
import io.laketender.testsupport.ducklake.TestLake;
import io.laketender.testsupport.lance.LanceFixtures;
import io.laketender.testsupport.lance.LanceJudge;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The archive, unpacked outside the checkout under a name with spaces and run through a link. */
class ArchiveIT {
  private static final String VERSION = System.getProperty("laketender.version");
  private static final String PLATFORM = System.getProperty("laketender.platform");
  private static final String THIS_JAVA = System.getProperty("java.home");

  @TempDir static Path machine;
  private static Path home;
  private static Path link;

  @TempDir Path folder;

  /** How many classes two runs load differs between Javas, so a test says when it is enough. */
  private int archiveAfter = 1_000_000;

  @BeforeAll
  static void install() throws Exception {
    Path programs = Files.createDirectory(machine.resolve("my programs"));
    Path archive =
        Path.of("target", "laketender-" + VERSION + "-" + PLATFORM + ".tar").toAbsolutePath();
    Finished.run(programs, Map.of(), "tar", "-xf", archive).exitsWith(0);
    home = programs.resolve("laketender-" + VERSION);
    link =
        Files.createSymbolicLink(
            machine.resolve("laketender"), machine.relativize(home.resolve("bin/laketender")));
  }

  static Stream<String> javas() {
    return Stream.of(THIS_JAVA, System.getenv("NEWEST_JAVA_HOME")).filter(Objects::nonNull);
  }

  @ParameterizedTest
  @MethodSource("javas")
  void optimizesBothFormatsAndSharesTheClassesThatItsRunsHaveLoaded(String java) throws Exception {
    Path table = LanceFixtures.copy("index_ivf_pq", folder);
    LanceJudge lance = LanceJudge.of(table);
    List<List<Object>> rows = lance.scan();
    int fragments = lance.fragmentRows().size();
    TestLake lake = LakeCase.named("checkpoint_defaults").load(CatalogKind.DUCKDB, folder);
    History history = LakeReader.history(lake);

    assertThat(laketender(java, "", "optimize", table.getFileName()).quietly())
        .contains("Compacted", "folded");
    assertThat(laketender(java, "", "optimize", lake.target()).quietly()).contains("Compacted");
    assertThat(cache()).isDirectoryNotContaining("glob:**.jsa");

    assertThat(lance.scan()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(lance.fragmentRows()).hasSizeLessThan(fragments);
    assertThat(LakeReader.history(lake).limitedTo(history)).isEqualTo(history);
    archiveAfter = 1000;
    assertThat(laketender(java, "-Xshare:on -Xlog:class+load", "inspect", lake.target()).quietly())
        .contains("java.sql.Connection source: shared objects file");
  }

  /** With a library too few it could not run here, and any other is one too many. */
  @Test
  void holdsEachNativeLibraryForOnePlatform() throws Exception {
    List<String> names = new ArrayList<>();
    try (Stream<Path> libraries = Files.list(home.resolve("lib"))) {
      for (Path library : libraries.toList()) {
        if (!library.toString().endsWith(".jar")) {
          names.add(library.getFileName().toString().replaceAll("\\..*", ""));
          continue;
        }
        try (JarFile jar = new JarFile(library.toFile())) {
          jar.stream()
              .map(JarEntry::getName)
              .filter(name -> name.matches(".*\\.(so|dylib|jnilib|dll)(_\\w+)?"))
              .filter(name -> !name.matches("(?i).*musl.*"))
              .forEach(name -> names.add(name.replaceAll(".*/|[-.].*", "")));
        }
      }
    }

    assertThat(names)
        .containsExactlyInAnyOrder(
            "libarrow_cdata_jni",
            "libduckdb_java",
            "libjnidispatch",
            "liblance_jni",
            "liblz4",
            "libsnappyjava",
            "libsqlitejdbc",
            "libzstd");
  }

  @Test
  void rewritesALakeWithASqliteCatalog() throws Exception {
    TestLake lake = LakeCase.named("checkpoint_defaults").load(CatalogKind.SQLITE, folder);

    assertThat(laketender(THIS_JAVA, "", "optimize", lake.target(), "--check-rows").quietly())
        .contains("Compacted");
  }

  @Test
  void runsWithoutACache() throws Exception {
    Files.writeString(cache(), "a file where the folder would be");

    assertThat(laketender(THIS_JAVA, "", "--version").quietly())
        .isEqualTo("laketender " + VERSION + "\n");
  }

  @Test
  void completesFlagsInBash() throws Exception {
    Files.writeString(folder.resolve("script"), laketender(THIS_JAVA, "", "completion").quietly());
    String typing =
        """
        source ./script
        COMP_LINE='laketender compact --max-source-r' COMP_CWORD=2
        COMP_WORDS=($COMP_LINE)
        _complete_laketender
        echo "${COMPREPLY[@]}"
        """;

    assertThat(Finished.run(folder, Map.of(), "bash", "-c", typing).out())
        .isEqualTo("--max-source-rows\n");
  }

  @Test
  void holdsExactlyTheLibrariesThatTheCommandNames() throws Exception {
    try (JarFile command = new JarFile(home.resolve("laketender.jar").toFile());
        Stream<Path> libraries = Files.list(home.resolve("lib"))) {
      assertThat(
              libraries
                  .map(jar -> home.relativize(jar).toString())
                  .filter(name -> name.endsWith(".jar")))
          .containsExactlyInAnyOrder(
              command.getManifest().getMainAttributes().getValue("Class-Path").split(" "));
    }
  }

  @Test
  void aLibraryHasAModuleName() {
    Path jar = home.resolve("lib/laketender-table-lance-" + VERSION + ".jar");

    assertThat(ModuleFinder.of(jar).find("io.laketender.table.lance")).isPresent();
  }

  private Path cache() {
    return folder.resolve("my cache");
  }

  private Finished laketender(String java, String jvmOptions, Object... arguments)
      throws Exception {
    return Finished.run(
        folder,
        Map.of(
            "JAVA_HOME",
            java,
            "LAKETENDER_OPTS",
            jvmOptions,
            "LAKETENDER_ARCHIVE_AFTER",
            Integer.toString(archiveAfter),
            "LAKETENDER_CACHE",
            cache().toString()),
        Stream.concat(Stream.of(link), Stream.of(arguments)).toArray());
  }
}
