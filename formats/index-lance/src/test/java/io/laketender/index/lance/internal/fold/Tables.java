package io.laketender.index.lance.internal.fold;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import org.lance.WriteParams.WriteMode;
import org.lance.index.Index;

/** Tables of {@link Rows}, made and indexed by lance-core. */
final class Tables {
  static final ObjectStore DISK = new LocalStore(false);
  static final int INDEXED_ROWS = 1200;

  private Tables() {}

  /** Three fragments of 400 rows, all indexed. */
  static LanceJudge indexed(Path table, List<Kind> kinds, boolean stableRowIds) {
    LanceJudge judge =
        LanceJudge.of(table)
            .write(
                Rows.of(kinds, 0, INDEXED_ROWS),
                writer ->
                    writer
                        .mode(WriteMode.CREATE)
                        .maxRowsPerFile(400)
                        .enableStableRowIds(stableRowIds));
    kinds.forEach(kind -> kind.createOn(judge));
    return judge;
  }

  /** Those, then 150 new rows in two fragments; some rows of each sort are deleted. */
  static LanceJudge behind(Path table, List<Kind> kinds, boolean stableRowIds) {
    return indexed(table, kinds, stableRowIds)
        .append(Rows.of(kinds, INDEXED_ROWS, 100))
        .append(Rows.of(kinds, INDEXED_ROWS + 100, 50))
        .delete("id % 25 = 3");
  }

  static List<Index> segments(Path table) {
    return LanceJudge.of(table).read(dataset -> dataset.getIndexes());
  }

  static List<Location> files(Path folder) {
    return Listings.all(DISK, Location.of(folder)).stream()
        .map(ObjectInfo::location)
        .sorted()
        .toList();
  }

  static void copy(ObjectStore source, Location from, ObjectStore target, Location to) {
    for (ObjectInfo file : Listings.all(source, from)) {
      target.putIfAbsent(
          to.resolve(file.location().relativeTo(from)), source.readAll(file.location()));
    }
  }
}
