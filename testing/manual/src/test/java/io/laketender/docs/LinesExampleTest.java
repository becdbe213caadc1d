package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the tests of the example that adds a table format. */
class LinesExampleTest {
  @TempDir static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    Javac.compile(sources(), classes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LinesManifestStoreTest", "LinesFileFormatTest", "LinesMaintenanceTest"})
  void passes(String suite) throws IOException, ClassNotFoundException {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectClass(loader.loadClass("com.example.lines." + suite)))
                  .build(),
              listener);
    }

    TestExecutionSummary summary = listener.getSummary();
    assertAll(summary.getFailures().stream().map(failure -> () -> rethrow(failure)));
    assertThat(summary.getTestsSucceededCount())
        .isPositive()
        .isEqualTo(summary.getTestsFoundCount());
  }

  @Test
  void itsPageShowsOnlyCodeThatIsRun() throws IOException {
    StringBuilder run = new StringBuilder();
    for (Path source : sources()) {
      run.append(Files.readString(source));
    }

    assertThat(Markdown.of(Manual.page("own-format.md")).blocks("java"))
        .isNotEmpty()
        .flatMap(LinesExampleTest::importsAndCode)
        .allSatisfy(part -> assertThat(run).containsIgnoringWhitespaces(part));
  }

  /** Each import by itself, and then the rest as a whole. */
  private static List<String> importsAndCode(Markdown block) {
    return List.of(block.text().split("(?m)(?<=^import .{1,200};)\\n"));
  }

  private static void rethrow(TestExecutionSummary.Failure failure) {
    throw new AssertionError(
        failure.getTestIdentifier().getDisplayName() + ": " + failure.getException(),
        failure.getException());
  }

  private static List<Path> sources() throws IOException {
    try (Stream<Path> files = Files.walk(Manual.PROJECT.resolve("examples/lines/src"))) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    }
  }
}
