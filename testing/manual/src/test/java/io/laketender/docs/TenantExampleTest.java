package io.laketender.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example that serves tenants on a store of its own. */
class TenantExampleTest {
  private static final List<String> TENANTS = List.of("north", "south");

  @TempDir static Path classes;
  @TempDir Path vault;

  private record Entry(
      String run, String table, String version, String action, String reason, String object) {
    static Entry parse(String line) {
      String[] fields = line.split("\t", -1);
      return new Entry(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
    }
  }

  @BeforeAll
  static void compile() throws IOException {
    try (Stream<Path> sources =
        Files.list(Manual.PROJECT.resolve("examples/embedder/src/main/java/com/example/tenants"))) {
      Javac.compile(sources.toList(), classes);
    }
  }

  @Test
  void itsAuditLogHoldsTheVeryDeletesThatTheStoreSaw() throws Exception {
    List<LanceJudge> tables = List.of(addTenant("north"), addTenant("south"));
    List<List<Object>> rows = tables.get(0).scan();

    serve("north=north-secret", "south=south-secret");

    List<Entry> log =
        Files.readAllLines(vault.resolve("audit.log")).stream().map(Entry::parse).toList();
    assertThat(log)
        .filteredOn(entry -> entry.action().equals("delete"))
        .extracting(Entry::object)
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(vault.resolve("deletes.log")));
    assertThat(log)
        .extracting(Entry::run)
        .doesNotContain("")
        .satisfies(runs -> assertThat(Set.copyOf(runs)).hasSize(2));
    for (int index = 0; index < TENANTS.size(); index++) {
      String table = "vault://" + TENANTS.get(index) + "/tables/events.lance";
      String version = Long.toString(tables.get(index).version());
      assertThat(tables.get(index).scan()).isEqualTo(rows);
      assertThat(log)
          .filteredOn(entry -> entry.table().equals(table))
          .allMatch(entry -> entry.version().equals(version))
          .anyMatch(entry -> entry.reason().equals("COMPACTION"))
          .anyMatch(
              entry -> entry.reason().equals("EXPIRED") && entry.object().endsWith(".manifest"))
          .anyMatch(
              entry ->
                  entry.reason().equals("UNREFERENCED")
                      && entry.object().startsWith(table + "/data/"));
    }
  }

  @Test
  void oneTenantsTokenNeverOpensAnothersTables() throws IOException {
    addTenant("north");
    LanceJudge south = addTenant("south");

    assertThatThrownBy(() -> serve("north=north-secret", "south=north-secret"))
        .cause()
        .hasMessageContaining("wrong token");
    assertThat(south.fragmentRows()).hasSize(2);
  }

  private LanceJudge addTenant(String tenant) throws IOException {
    Files.writeString(vault.resolve(tenant + ".token"), tenant + "-secret");
    return LanceJudge.of(vault.resolve(tenant + "/tables/events.lance"))
        .create("2.1", Batches.sample(0, 10))
        .append(Batches.sample(10, 10));
  }

  private void serve(String first, String second) throws IOException, ReflectiveOperationException {
    String[] arguments = {
      vault.toString(), vault.resolve("audit.log").toString(), "0", first, second
    };
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("com.example.tenants.TenantService")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    }
  }
}
