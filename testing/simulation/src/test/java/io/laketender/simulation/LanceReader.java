package io.laketender.simulation;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads versions of a Lance table. Each is decoded once; after that it has the same rows for as
 * long as every file that it was read from is there and has not been written again.
 */
final class LanceReader {
  private record Reading(List<ObjectInfo> files, List<Row> rows) {}

  private record View(DataFragment fragment, List<Integer> columns) {}

  private final LanceFiles files;
  private final Map<Long, Reading> readings = new HashMap<>();
  private final Map<View, List<Row>> views = new HashMap<>();

  LanceReader(LanceFiles files) {
    this.files = files;
  }

  List<Row> rowsAt(long version) {
    Reading known = readings.get(version);
    if (known != null && !known.files().stream().allMatch(this::isUnchanged)) {
      readings.clear();
      views.clear();
    }
    return readings.computeIfAbsent(version, this::read).rows();
  }

  List<Location> filesOf(long version) {
    Manifest manifest = files.manifest(version);
    List<Location> named = new ArrayList<>();
    named.add(LanceFiles.manifestOf(version));
    named.add(LanceFiles.TABLE.resolve("_transactions/" + manifest.getTransactionFile()));
    for (DataFragment fragment : manifest.getFragmentsList()) {
      fragment.getFilesList().forEach(file -> named.add(LanceFiles.locationOf(file)));
      if (fragment.hasDeletionFile()) {
        named.add(LanceFiles.deletionsOf(fragment));
      }
    }
    return named;
  }

  private boolean isUnchanged(ObjectInfo file) {
    return files.require(file.location()).equals(file);
  }

  private Reading read(long version) {
    Manifest manifest = files.manifest(version);
    List<Integer> columns = LanceFiles.columns(manifest);
    return new Reading(
        filesOf(version).stream().map(files::require).toList(),
        Row.sorted(
            manifest.getFragmentsList().stream()
                .map(fragment -> views.computeIfAbsent(new View(fragment, columns), this::liveRows))
                .flatMap(List::stream)));
  }

  private List<Row> liveRows(View view) {
    List<Row> rows = files.rows(view.fragment(), view.columns());
    RoaringBitmap deleted = files.deleted(view.fragment());
    return IntStream.range(0, rows.size())
        .filter(offset -> !deleted.contains(offset))
        .mapToObj(rows::get)
        .toList();
  }
}
