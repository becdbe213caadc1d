package io.laketender.cli;

import io.laketender.Laketender;
import io.laketender.table.ducklake.DuckLakeTableFormat;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.slf4j.LoggerFactory;

/** Starts slow libraries on other threads, while the first reads the command line. */
final class WarmUp implements AutoCloseable {
  private final CompletableFuture<?> done;

  WarmUp(List<String> arguments) {
    done = CompletableFuture.allOf(start(WarmUp::injector), start(() -> clients(arguments)));
  }

  /** A process that exits while a native library starts may crash. */
  @Override
  public void close() {
    done.join();
  }

  /** Looking for adapters would hold up the loading of the first thread's classes. */
  private static void injector() {
    Laketender.builder().discoverAdapters(false).build().close();
  }

  private static void clients(List<String> arguments) {
    arguments.forEach(DuckLakeTableFormat::prepare);
    if (arguments.stream().anyMatch(word -> word.contains("://"))) {
      try {
        // Every cloud client reads the trusted certificates.
        SSLContext.getDefault();
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static CompletableFuture<?> start(Runnable work) {
    return CompletableFuture.runAsync(work, job -> new Thread(job, "laketender-warm-up").start())
        .exceptionally(
            failure -> {
              LoggerFactory.getLogger(WarmUp.class)
                  .debug("The run itself will meet this failure again, and report it", failure);
              return null;
            });
  }
}
