package io.laketender.index.lance.internal.bundled.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.index.lance.internal.build.BuildOrder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.arrow.memory.RootAllocator;
import org.lance.Dataset;
import org.lance.ReadOptions;

/** Carries out the order in each folder that a line of its input names, below its own folder. */
public final class BuilderMain {
  private static final long INDEX_CACHE_BYTES = 256L << 20;

  private BuilderMain() {}

  public static void main(String[] arguments) throws IOException {
    ExecutorService worker = Executors.newSingleThreadExecutor();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      Path table = Path.of(line).toAbsolutePath();
      worker.execute(() -> answer(table));
    }
    // The input also ends when the parent is killed, and no build should outlive it.
    Runtime.getRuntime().halt(0);
  }

  private static void answer(Path table) {
    try {
      Path draft = Files.writeString(table.resolve("draft.txt"), problemOfBuilding(table));
      Files.move(draft, table.resolve(BuildOrder.ANSWER_FILE), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | RuntimeException | Error e) {
      // The parent waits for an answer or for the end of this process, and shows this line.
      System.err.println(Objects.requireNonNullElse(e.getCause(), e));
      Runtime.getRuntime().halt(1);
    }
  }

  private static String problemOfBuilding(Path table) {
    ReadOptions options =
        new ReadOptions.Builder().setIndexCacheSizeBytes(INDEX_CACHE_BYTES).build();
    // The allocator stays open, since Lance releases its buffers on other threads, in its own time.
    try (Dataset dataset =
        Dataset.open()
            .allocator(new RootAllocator())
            .uri(table.resolve(BuildOrder.TABLE_FOLDER).toString())
            .readOptions(options)
            .build()) {
      BuildOrder order = BuildOrder.readFrom(table);
      if (order.shape() == null) {
        new ScalarBuild(dataset, order).run();
      } else {
        new VectorBuild(dataset, order, order.shape()).run();
      }
      return "";
    } catch (FailedCheck e) {
      return "the new segment failed its check: " + e.getMessage();
    } catch (Exception e) {
      return "lance-core cannot build it: " + Objects.requireNonNullElse(e.getMessage(), e);
    }
  }
}
