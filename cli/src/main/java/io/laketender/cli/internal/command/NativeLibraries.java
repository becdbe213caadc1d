package io.laketender.cli.internal.command;

import com.google.common.base.Throwables;
import io.laketender.core.LaketenderException;
import io.laketender.core.report.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** DuckDB, SQLite and the codecs unpack their native code into the JVM's temporary folder. */
final class NativeLibraries {
  /** Each library has a way of its own to say that it did not load. */
  private static final Pattern NOT_LOADED =
      Pattern.compile(
          "UnsatisfiedLinkError|ExceptionInInitializerError|NoClassDefFoundError|SnappyError"
              + "|NativeLibraryNotFoundException");

  private NativeLibraries() {}

  /** The failure with its remedy, if the temporary folder is the reason for it. */
  static Throwable explained(Throwable failure) {
    if (Throwables.getCausalChain(failure).stream()
        .noneMatch(link -> NOT_LOADED.matcher(link.getClass().getSimpleName()).matches())) {
      return failure;
    }
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    return obstacle(folder)
        .<Throwable>map(
            obstacle ->
                new LaketenderException(
                    "a native library cannot be loaded, since the temporary folder %s %s; give another with --temp-dir"
                        .formatted(folder, obstacle),
                    failure))
        .orElse(failure);
  }

  static Failure explained(Failure failure) {
    return new Failure(failure.table(), (LaketenderException) explained(failure.cause()));
  }

  private static Optional<String> obstacle(Path folder) {
    try {
      Path probe = Files.createTempFile(folder, "laketender-", ".probe");
      try {
        if (!probe.toFile().setExecutable(true) || !Files.isExecutable(probe)) {
          return Optional.of("is mounted noexec");
        }
      } finally {
        Files.delete(probe);
      }
      // DuckDB's library is the largest.
      boolean full = Files.getFileStore(folder).getUsableSpace() < 100 << 20;
      return full ? Optional.of("has less than 100 MiB free") : Optional.empty();
    } catch (IOException e) {
      return Optional.of("cannot be written to");
    }
  }
}
