package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.Laketender;
import io.laketender.cli.internal.command.Cli;
import io.laketender.cli.internal.console.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One finished run of the command line, in this process. */
record Run(int exitCode, String out, String err) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  static Run laketender(Object... arguments) {
    return laketenderWith(builder -> {}, arguments);
  }

  static Run laketenderWith(Consumer<Laketender.Builder> setUp, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), false, false);
    int exitCode =
        new Cli(console, setUp)
            .run(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Run(exitCode, out.toString(), err.toString());
  }

  Run succeeds() {
    return exitsWith(0);
  }

  Run exitsWith(int expected) {
    assertThat(exitCode).as("exit code after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Asserts the exit code, and that stderr is one error line with these parts. */
  Run failsWith(int expected, String... parts) {
    exitsWith(expected);
    assertThat(err).hasLineCount(1).startsWith("error: ").contains(parts);
    assertThat(err).doesNotContain("Exception");
    return this;
  }

  /** The text with each run of spaces as one, so that a test need not know column widths. */
  String words() {
    return out.replaceAll(" +", " ");
  }

  JsonNode json() {
    try {
      return JSON.readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("stdout is not one JSON document: " + out, e);
    }
  }

  /** The whole number at a JSON pointer, which must exist. */
  long number(String pointer) {
    return json().requiredAt(pointer).longValue();
  }
}
