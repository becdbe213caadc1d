package io.laketender.spark.job;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;

/** Fails each job's first task once, after it has written its files, and notes who ran what. */
public final class Saboteur implements SparkPlugin {
  /** The setting that names the folder for the notes. */
  public static final String NOTES = "spark.saboteur.notes";

  /** The setting that makes the executor that fails first dump its heap there. */
  public static final String DUMPS_HEAP = "spark.saboteur.dumpsHeap";

  public static final String PROCESSES_FILE = "processes";
  public static final String HEAP_FILE = "executor.hprof";

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new OnExecutor();
  }

  private static final class OnExecutor implements ExecutorPlugin {
    private Path notes;
    private boolean dumpsHeap;

    @Override
    public void init(PluginContext context, Map<String, String> fromDriver) {
      notes = Path.of(context.conf().get(NOTES));
      dumpsHeap = context.conf().getBoolean(DUMPS_HEAP, false);
    }

    @Override
    public void onTaskStart() {
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) this::afterRewriting);
    }

    private void afterRewriting(TaskContext task) {
      boolean fails = task.partitionId() == 0 && task.attemptNumber() == 0;
      try {
        String process = ProcessHandle.current().pid() + "\n";
        Files.writeString(notes.resolve(PROCESSES_FILE), process, CREATE, APPEND);
        if (fails && dumpsHeap && task.stageId() == 0) {
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
              .dumpHeap(notes.resolve(HEAP_FILE).toString(), false);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      if (fails) {
        throw new IllegalStateException("this attempt was made to fail");
      }
    }
  }
}
