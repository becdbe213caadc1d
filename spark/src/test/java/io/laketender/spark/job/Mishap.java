package io.laketender.spark.job;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.storage.StorageException;
import io.laketender.executor.internal.storage.DelegatingStore;
import io.laketender.storage.local.LocalStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;

/** What befalls the first attempt at a job's second task, just before its file is finished. */
public enum Mishap {
  NONE,
  /** The executors do not look their credentials up. */
  NO_CREDENTIALS,
  /** Its executor's process ends. */
  DEATH,
  /** It hangs, the driver's thread is interrupted, and it finishes a while after being killed. */
  CANCELLATION;

  public static final String STRUCK_FILE = "struck";
  public static final String FINISHED_FILE = "finished";

  /** Local disk, as the current task sees it. */
  ObjectStore disk(Path notes) {
    ObjectStore disk = new LocalStore(false);
    TaskContext task = TaskContext.get();
    if (this == NONE || task.partitionId() != 1 || task.attemptNumber() > 0) {
      return disk;
    }
    return new DelegatingStore() {
      @Override
      protected ObjectStore storeFor(Location location) {
        return disk;
      }

      @Override
      public ObjectWriter create(Location location, long memory) {
        return new Victim(disk.create(location, memory), Mishap.this, task, notes);
      }

      @Override
      public Map<Location, StorageException> delete(List<Location> locations) {
        throw new AssertionError("only the driver may delete");
      }
    };
  }

  private record Victim(ObjectWriter file, Mishap mishap, TaskContext task, Path notes)
      implements ObjectWriter {
    @Override
    public void finish() {
      note(STRUCK_FILE);
      if (mishap == DEATH) {
        Runtime.getRuntime().halt(1);
      }
      while (!task.isInterrupted()) {
        pauseDeafly(50);
      }
      pauseDeafly(1_000);
      Thread.interrupted();
      file.finish();
      note(FINISHED_FILE);
    }

    @Override
    public void write(ByteBuffer bytes) {
      file.write(bytes);
    }

    @Override
    public long size() {
      return file.size();
    }

    @Override
    public void close() {
      file.close();
    }

    private void note(String name) {
      try {
        Files.createFile(notes.resolve(name));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static void pauseDeafly(long millis) {
      new CompletableFuture<>().completeOnTimeout("", millis, TimeUnit.MILLISECONDS).join();
    }
  }
}
