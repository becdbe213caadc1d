package io.laketender.cli.internal.command;

import io.laketender.table.ducklake.DuckLakeTableFormat;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.slf4j.LoggerFactory;

/** Does slow start-up work on a second processor, while the first reads the command line. */
final class WarmUp implements AutoCloseable {

  private final CompletableFuture<?> done;

  WarmUp(List<String> arguments) {
    done =
        CompletableFuture.runAsync(
            () -> run(arguments), job -> new Thread(job, "laketender-warm-up").start());
  }

  /** A process that exits while a native library starts may crash. */
  @Override
  public void close() {
    done.join();
  }

  private static void run(List<String> arguments) {
    try {
      // Looking for adapters opens every jar.
      ClassLoader.getSystemResource("no such resource");
      arguments.forEach(DuckLakeTableFormat::prepare);
      if (arguments.stream().anyMatch(word -> word.contains("://"))) {
        // Every cloud client reads the trusted certificates.
        SSLContext.getDefault();
      }
    } catch (GeneralSecurityException | RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(WarmUp.class)
          .debug("The run itself will meet this failure again, and report it", e);
    }
  }
}
