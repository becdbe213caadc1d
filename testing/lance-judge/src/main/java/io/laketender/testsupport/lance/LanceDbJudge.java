package io.laketender.testsupport.lance;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * LanceDB under Node.js, pointed at one table. It holds a newer Lance than {@link LanceJudge} and
 * alone reads overlays and tables of mixed file versions. Its rows equal that judge's.
 *
 * <p>Tests that use it are skipped unless the variable {@value #VARIABLE} or the system property
 * {@value #PROPERTY} names the {@code node_modules} folder installed from {@code
 * testing/lance-judge/lancedb/package.json}.
 */
public final class LanceDbJudge {
  private static final String VARIABLE = "LANCEDB_NODE_MODULES";
  private static final String PROPERTY = "lancedb.node.modules";
  private static final String SCRIPT = "lancedb-judge.js";
  private static final String CREATE = "/* no table yet */";
  private static final int TIMEOUT_SECONDS = 300;

  private final Path nodeModules;
  private final String table;
  private final Map<String, String> storageOptions;

  private LanceDbJudge(Path nodeModules, String table, Map<String, String> storageOptions) {
    this.storageOptions = storageOptions;
    this.nodeModules = nodeModules;
    this.table = table;
  }

  /** A judge of the table in a folder named {@code *.lance}; skips the test if there is none. */
  public static LanceDbJudge of(Path table) {
    return of(table.toAbsolutePath().toString(), Map.of());
  }

  /** The same for a URI, whose query goes to the database. */
  public static LanceDbJudge of(String table, Map<String, String> storageOptions) {
    String nodeModules = System.getProperty(PROPERTY, System.getenv(VARIABLE));
    if (nodeModules == null || nodeModules.isBlank()) {
      throw new TestAbortedException("LanceDB is not installed: " + VARIABLE + " is not set");
    }
    return new LanceDbJudge(Path.of(nodeModules).toAbsolutePath(), table, storageOptions);
  }

  /** Makes the table, with the ids from 0 and {@code rowsEach} rows in each fragment. */
  public LanceDbJudge create(int fragments, int rowsEach) {
    run(
        CREATE
            + """
            const rows = (first) => Array.from({length: %2$d}, (_, i) => ({id: first + i, text: 'row ' + i}));
            const made = await db.createTable(name, rows(0));
            for (let each = 1; each < %1$d; each++) await made.add(rows(each * %2$d));
            """
                .formatted(fragments, rowsEach));
    return this;
  }

  /** Every row of the latest version, in scan order. */
  public List<List<@Nullable Object>> scan() {
    return run("await save(table.query().useLsm(false))").rows();
  }

  /** Every row of one version, in scan order. */
  public List<List<@Nullable Object>> scan(long version) {
    return run("await table.checkout(" + version + "); await save(table.query().useLsm(false))")
        .rows();
  }

  /**
   * Runs the body of an async JavaScript function. It sees {@code lancedb}, {@code db}, {@code
   * name}, {@code table}, and {@code save(query)}, which it may call once to hand back rows.
   */
  public Answer run(String body) {
    try {
      Path scratch = Files.createTempDirectory("lancedb-judge");
      try {
        return run(body, scratch);
      } finally {
        for (Path file : filesIn(scratch)) {
          Files.delete(file);
        }
        Files.delete(scratch);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while LanceDB read " + table, e);
    }
  }

  private Answer run(String body, Path scratch) throws IOException, InterruptedException {
    Path script = scratch.resolve(SCRIPT);
    try (InputStream source = requireNonNull(LanceDbJudge.class.getResourceAsStream(SCRIPT))) {
      Files.copy(source, script);
    }
    Path output = scratch.resolve("stdout");
    Path errors = scratch.resolve("stderr");
    ProcessBuilder builder =
        new ProcessBuilder("node", script.toString(), table, scratch.toString(), body)
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    builder.environment().put("NODE_PATH", nodeModules.toString());
    builder.environment().put("LANCE_ENABLE_UNSTABLE_DATA_OVERLAY_FILES", "1");
    storageOptions.forEach((key, value) -> builder.command().add(key + "=" + value));
    Process node = builder.start();
    try {
      if (!node.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS) || node.exitValue() != 0) {
        throw new AssertionError("LanceDB failed on " + table + ": " + Files.readString(errors));
      }
    } finally {
      node.destroyForcibly();
    }
    return new Answer(Files.readString(output), savedRows(scratch));
  }

  private static List<List<@Nullable Object>> savedRows(Path scratch) throws IOException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Path file : filesIn(scratch)) {
      if (file.toString().endsWith(".arrow")) {
        rows.addAll(
            PlainValues.rows(
                new ArrowFileReader(Files.newByteChannel(file), LanceJudge.ALLOCATOR)));
      }
    }
    return rows;
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  /** What a script returned, as text, and the rows that it saved. */
  public record Answer(String text, List<List<@Nullable Object>> rows) {}
}
