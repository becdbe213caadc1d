package io.laketender.cli.internal.command;

import io.laketender.PlanFiles;
import io.laketender.core.LaketenderException;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The files that {@code plan}, {@code execute} and {@code commit} pass on, in any store. Each holds
 * one task or its result, and their names sort in the order of the plan.
 */
final class StepFiles {
  private static final String TASK = ".task";
  private static final String RESULT = ".result";

  private final ObjectStore store;

  StepFiles(ObjectStore store) {
    this.store = store;
  }

  /** The files of two plans in one folder could not be told apart. */
  void requireUnused(Location folder) {
    if (!in(folder, TASK).isEmpty() || !in(folder, RESULT).isEmpty()) {
      throw new LaketenderException(
          folder + " holds an earlier plan; give another --output, or empty that folder");
    }
  }

  List<Location> writeTasks(Location folder, List<RewriteTask> tasks) {
    List<Location> files = new ArrayList<>();
    for (RewriteTask task : tasks) {
      Location file = folder.resolve(String.format(Locale.ROOT, "%06d", files.size() + 1) + TASK);
      write(file, PlanFiles.toBytes(List.of(task)));
      files.add(file);
    }
    return files;
  }

  RewriteTask readTask(Location file) {
    List<RewriteTask> tasks = PlanFiles.readTasks(file.toString(), store.readAll(file));
    if (tasks.size() != 1) {
      throw new LaketenderException(
          file + " holds " + tasks.size() + " tasks; execute takes files of one, as plan writes");
    }
    return tasks.get(0);
  }

  /** Writes a result beside the file of its task. */
  Location writeResult(Location taskFile, RewriteResult result) {
    Location file =
        taskFile.parent().resolve(taskFile.name().replaceFirst("\\.task$", "") + RESULT);
    write(file, PlanFiles.toBytes(result));
    return file;
  }

  RewriteResult readResult(Location file) {
    return PlanFiles.readResult(file.toString(), store.readAll(file));
  }

  List<Location> taskFiles(List<String> filesOrFolders) {
    return find(filesOrFolders, TASK);
  }

  List<Location> resultFiles(List<String> filesOrFolders) {
    return find(filesOrFolders, RESULT);
  }

  private List<Location> find(List<String> filesOrFolders, String suffix) {
    List<Location> files = new ArrayList<>();
    for (String given : filesOrFolders) {
      Location location = Location.parse(given);
      List<Location> found =
          store.stat(location).isPresent() ? List.of(location) : in(location, suffix);
      if (found.isEmpty()) {
        throw new LaketenderException(
            "there is no " + suffix + " file at " + location + "; run the step before this one");
      }
      files.addAll(found);
    }
    return files.stream().distinct().toList();
  }

  private List<Location> in(Location folder, String suffix) {
    try (Stream<ObjectInfo> objects = store.list(folder)) {
      return objects
          .map(ObjectInfo::location)
          .filter(file -> file.parent().equals(folder) && file.name().endsWith(suffix))
          .sorted()
          .toList();
    }
  }

  private void write(Location file, byte[] content) {
    try (ObjectWriter writer = store.create(file)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }
  }
}
