package io.laketender.table.lance;

import static java.util.stream.Collectors.toMap;

import io.laketender.core.storage.Location;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.lance.Dataset;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;

/** Makes tables with real Lance, and looks at their folders. */
final class Tables {
  private Tables() {}

  /** A table of the sample columns with a fragment, and a version, for each number of rows. */
  static LanceJudge withFragments(Path table, int... rows) {
    LanceJudge lance = LanceJudge.of(table).create("2.1", Batches.sample(0, rows[0]));
    for (int i = 1, nextId = rows[0]; i < rows.length; nextId += rows[i++]) {
      lance.append(Batches.sample(nextId, rows[i]));
    }
    return lance;
  }

  static void indexIds(Dataset dataset) {
    IndexParams btree =
        IndexParams.builder().setScalarIndexParams(ScalarIndexParams.create("btree")).build();
    dataset.createIndex(List.of("id"), IndexType.BTREE, Optional.of("id_index"), btree, true);
  }

  /** The rows of every version. */
  static Map<Long, List<List<Object>>> history(LanceJudge lance) {
    Map<Long, List<List<Object>>> rows = new TreeMap<>();
    lance.versions().forEach(version -> rows.put(version, lance.atVersion(version).scanAndTake()));
    return rows;
  }

  /** Rows in the order of their first column, since compacted rows move behind untouched ones. */
  static List<List<Object>> byId(List<List<Object>> rows) {
    return rows.stream().sorted(Comparator.comparing(row -> (Long) row.get(0))).toList();
  }

  /** The size of each file below a folder, by its relative path. */
  static SortedMap<String, Long> files(Path folder) {
    if (!Files.exists(folder)) {
      return new TreeMap<>();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return new TreeMap<>(
          paths
              .filter(Files::isRegularFile)
              .collect(
                  toMap(
                      file -> folder.relativize(file).toString().replace(File.separatorChar, '/'),
                      file -> file.toFile().length())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The data files that Lance finds in any version. */
  static Set<String> namedDataFiles(LanceJudge lance) {
    Set<String> names = new TreeSet<>();
    for (long version : lance.versions()) {
      lance
          .atVersion(version)
          .change(
              dataset ->
                  dataset.getFragments().stream()
                      .flatMap(fragment -> fragment.metadata().getFiles().stream())
                      .forEach(file -> names.add(file.getPath())));
    }
    return names;
  }

  static void put(Path file, String content) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isManifest(Location file) {
    return file.name().endsWith(".manifest");
  }
}
