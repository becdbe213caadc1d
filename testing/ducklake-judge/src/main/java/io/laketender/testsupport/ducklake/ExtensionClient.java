package io.laketender.testsupport.ducklake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A DuckDB with the real DuckLake extension, in a Node.js process of its own, so that its release
 * need not be the embedded one. {@code DUCKLAKE_EXTENSION} names the extension's file, with {@code
 * postgres_scanner} beside it, and {@code NODE_PATH} has {@code @duckdb/node-api}. Nothing is
 * downloaded.
 */
public final class ExtensionClient implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Process process;

  public ExtensionClient() {
    try (InputStream script =
        requireNonNull(ExtensionClient.class.getResourceAsStream("client.js"))) {
      process =
          new ProcessBuilder("node", "-e", new String(script.readAllBytes(), UTF_8))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Without httpfs, DuckDB encrypts only with a generator that it calls unsafe.
    execute("SET TimeZone = 'UTC'; SET force_mbedtls_unsafe = 'true'");
  }

  /** A file that is named but cannot be loaded fails the tests, rather than skipping them. */
  public static boolean isAvailable() {
    return System.getenv("DUCKLAKE_EXTENSION") != null;
  }

  /** Makes the lake, which is created if need be, the default database under the name lake. */
  public ExtensionClient attach(TestLake lake, String... options) {
    execute(
        "ATTACH %s AS lake (DATA_PATH %s%s); USE lake"
            .formatted(
                Database.literal(lake.target()),
                Database.literal(lake.dataPath() + "/"),
                Stream.of(options).map(option -> ", " + option).collect(joining())));
    return this;
  }

  public void execute(String sql) {
    query(sql);
  }

  /** The last statement's rows, each with its values joined by {@code |}. */
  public List<String> lines(String sql) {
    return query(sql).stream()
        .map(row -> row.values().values().stream().map(String::valueOf).collect(joining("|")))
        .toList();
  }

  List<Row> query(String sql) {
    JsonNode reply = ask(sql);
    if (reply.has("error")) {
      throw new IllegalStateException(reply.get("error").asText() + " in " + sql);
    }
    return reply.get("rows").valueStream().map(row -> row(reply.get("columns"), row)).toList();
  }

  /** Waits for the process to end, so that the catalog is free. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private JsonNode ask(String sql) {
    try {
      Writer input = process.outputWriter(UTF_8);
      input.write(JSON.writeValueAsString(sql) + "\n");
      input.flush();
      return JSON.readTree(
          requireNonNull(process.inputReader(UTF_8).readLine(), "DuckDB's process has ended"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Row row(JsonNode columns, JsonNode values) {
    Map<String, @Nullable Object> byName = new LinkedHashMap<>();
    for (int index = 0; index < columns.size(); index++) {
      String label = columns.get(index).asText();
      JsonNode value = values.get(index);
      byName.put(
          byName.containsKey(label) ? label + index : label,
          value.isNumber() ? value.numberValue() : value.textValue());
    }
    return new Row(byName);
  }
}
