package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.ValueType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that set the library up, whatever it is then asked to do. */
final class EngineFlags {
  private static final int AFTER_OWN_FLAGS = 100;

  @Option(
      names = "--storage-option",
      paramLabel = "KEY=VALUE",
      order = AFTER_OWN_FLAGS,
      description = "A setting of the store, by Lance's name, such as aws_endpoint. Repeatable.")
  private List<String> storageOptions = new ArrayList<>();

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      order = AFTER_OWN_FLAGS + 1,
      description =
          "The most that all buffers together may take. Default: 64 MiB a processor, 256 MiB at"
              + " least, and up to three quarters more while DuckDB sorts.")
  private @Nullable String memoryLimit;

  @Option(
      names = "--temp-dir",
      paramLabel = "DIR",
      order = AFTER_OWN_FLAGS + 2,
      description = "Where files are staged and spilled. Default: the system's temporary folder.")
  private @Nullable Path temporaryFolder;

  @Option(
      names = "--delete-rate-limit",
      paramLabel = "N",
      order = AFTER_OWN_FLAGS + 3,
      description = "The most objects to delete in a second. Default: no limit.")
  private @Nullable String deleteRateLimit;

  @Option(
      names = "--no-fsync",
      order = AFTER_OWN_FLAGS + 4,
      description = "Do not wait for the local disk. Faster, but a power cut can damage the table.")
  private boolean noFsync;

  Laketender.Builder builder() {
    Laketender.Builder builder = Laketender.builder().fsync(!noFsync);
    storageOptions.forEach(option -> addStorageOption(builder, option));
    if (memoryLimit != null) {
      builder.memoryLimit(parse("--memory-limit", ValueType.SIZE, memoryLimit));
    }
    if (deleteRateLimit != null) {
      ValueType<Long> rate = ValueType.count(1, Long.MAX_VALUE);
      builder.deleteRateLimit(parse("--delete-rate-limit", rate, deleteRateLimit));
    }
    if (temporaryFolder != null) {
      if (!Files.isDirectory(temporaryFolder)) {
        throw new InvalidOptionException(
            "--temp-dir " + temporaryFolder + " is not a folder; create it first");
      }
      builder.temporaryFolder(temporaryFolder);
    }
    return builder;
  }

  /** Reads the value of a flag that is not one of the library's options. */
  static <T> T parse(String flag, ValueType<T> type, String text) {
    return io.laketender.core.option.Option.of(flag, type, "").parse(flag, text);
  }

  private static void addStorageOption(Laketender.Builder builder, String option) {
    int separator = option.indexOf('=');
    if (separator < 1) {
      // The text is not repeated, since it may be a secret.
      throw new InvalidOptionException(
          "--storage-option takes KEY=VALUE, such as aws_region=eu-west-1");
    }
    builder.storageOption(
        option.substring(0, separator).strip(), option.substring(separator + 1).strip());
  }
}
