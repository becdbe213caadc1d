package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opentest4j.TestAbortedException;

/**
 * A server from npm, on a free port of loopback. Tests that start one are skipped unless the
 * variable {@value #VARIABLE} names the {@code node_modules} folder installed from {@code
 * testing/servers/emulators/package.json}.
 */
final class Emulator implements AutoCloseable {
  private static final String VARIABLE = "EMULATOR_NODE_MODULES";
  private static final Pattern LISTENING =
      Pattern.compile("listens on http://127\\.0\\.0\\.1:(\\d+)");

  /** Ends the server along with this JVM, even one that is killed. */
  private static final String UNTIL_INPUT_ENDS = "process.stdin.on('end', process.exit).resume();";

  private final Relay relay = new Relay();
  private final Process node;
  private final int port;

  /** Runs {@code script}, which has to say where it {@code listens on}. */
  Emulator(String script) {
    String nodeModules = System.getenv(VARIABLE);
    if (nodeModules == null || nodeModules.isBlank()) {
      throw new TestAbortedException(
          "The emulators are not installed: " + VARIABLE + " is not set");
    }
    ProcessBuilder builder =
        new ProcessBuilder("node", "-e", UNTIL_INPUT_ENDS + script)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("NODE_PATH", Path.of(nodeModules).toAbsolutePath().toString());
    try {
      node = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Matcher address =
        node.inputReader(UTF_8)
            .lines()
            .map(LISTENING::matcher)
            .filter(Matcher::find)
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("The emulator did not start"));
    port = Integer.parseInt(address.group(1));
  }

  Response send(Request request) {
    return relay.forward(port, request);
  }

  @Override
  public void close() {
    node.destroyForcibly();
    try {
      relay.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
