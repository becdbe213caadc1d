package io.laketender.table.ducklake.internal.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.LaketenderException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads {@code .pgpass}. The driver would read only the one that the process's own home has. */
final class PasswordFile {
  private static final String FIELD = "((?:\\\\.|[^:\\\\])*+)";
  private static final Pattern LINE = Pattern.compile((FIELD + ":").repeat(4) + FIELD);

  private PasswordFile() {}

  /** The password of the first line that fits a host, port, database and user. */
  static Optional<String> find(Path file, List<String> wanted) {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return Optional.empty();
    }
    try {
      return new String(Files.readAllBytes(file), UTF_8)
          .lines()
          .map(LINE::matcher)
          .filter(line -> line.lookingAt() && fits(line, wanted))
          .map(line -> unescape(line.group(wanted.size() + 1)))
          .findFirst();
    } catch (IOException e) {
      throw new LaketenderException(file + ": the password file cannot be read; check it", e);
    }
  }

  private static boolean fits(Matcher line, List<String> wanted) {
    return IntStream.range(0, wanted.size())
        .allMatch(
            index ->
                line.group(index + 1).equals("*")
                    || unescape(line.group(index + 1)).equals(wanted.get(index)));
  }

  private static String unescape(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }
}
