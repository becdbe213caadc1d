package io.laketender.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A program that has run to its end. */
record Finished(int exitCode, String out, String err) {
  static Finished run(Path folder, Map<String, String> variables, Object... command)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile(folder, "out", "");
    Path err = Files.createTempFile(folder, "err", "");
    ProcessBuilder program =
        new ProcessBuilder(Stream.of(command).map(Object::toString).toList())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    program.environment().remove("JAVA_TOOL_OPTIONS");
    program.environment().putAll(variables);
    return new Finished(program.start().waitFor(), Files.readString(out), Files.readString(err));
  }

  Finished exitsWith(int expected) {
    assertThat(exitCode).as("exit code after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Asserts success without a word on stderr, and returns stdout. */
  String quietly() {
    assertThat(exitsWith(0).err).isEmpty();
    return out;
  }
}
