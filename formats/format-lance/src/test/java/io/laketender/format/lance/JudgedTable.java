package io.laketender.format.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.ArrowSchemas;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.DataFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.LanceJudge;
import io.laketender.testsupport.lance.PlainValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.lance.Dataset;
import org.lance.FragmentMetadata;
import org.lance.FragmentOperation;
import org.roaringbitmap.RoaringBitmap;

/** A dataset whose manifests real Lance reads and writes, so that only its data files are ours. */
record JudgedTable(Path root) {
  private static final ObjectStore STORE = new LocalStore(false);

  LanceJudge judge() {
    return LanceJudge.of(root);
  }

  Location dataFolder() {
    return Location.of(root.resolve("data"));
  }

  /** The schema in the first data file, where that is the table's. */
  SchemaRecord schema() {
    DataFile first = fragments().get(0).files().get(0);
    return first.version() == FileVersion.V0_1 || root.endsWith("blob_v2.lance")
        ? ArrowSchemas.toLance(judge().read(Dataset::getSchema))
        : OpenFile.open(STORE, first.location(), 0).summary().getSchema();
  }

  List<StoredFragment> fragments() {
    return judge()
        .read(
            dataset ->
                dataset.getFragments().stream()
                    .map(fragment -> stored(fragment.metadata()))
                    .toList());
  }

  RewriteRequest request(List<StoredFragment> sources, FileVersion version, RewriteMode mode) {
    return new RewriteRequest(
        schema(), sources, version, mode, 1 << 20, Long.MAX_VALUE, dataFolder());
  }

  /** What Lance reads, by scan and by take, once these files are all that the table has. */
  List<List<Object>> lanceReads(List<WrittenFile> files) {
    long original = judge().version();
    replaceWith(files);
    List<List<Object>> rows = judge().scanAndTake();
    judge().atVersion(original).change(Dataset::restore);
    return rows;
  }

  /** Makes these files all that the table has. */
  void replaceWith(List<WrittenFile> files) {
    judge().delete("true");
    if (!files.isEmpty()) {
      FragmentOperation append =
          new FragmentOperation.Append(files.stream().map(JudgedTable::metadata).toList());
      Dataset.commit(LanceJudge.ALLOCATOR, root.toString(), append, Optional.of(judge().version()))
          .close();
    }
  }

  static List<List<Object>> weRead(SchemaRecord schema, List<StoredFragment> fragments) {
    return fragments.stream()
        .flatMap(
            fragment ->
                PlainValues.rows(
                    new FragmentReader(schema, fragment, STORE, LanceJudge.ALLOCATOR, 777))
                    .stream())
        .toList();
  }

  static List<StoredFragment> asFragments(List<WrittenFile> files) {
    return files.stream().map(file -> StoredFragment.of(0, file.rows(), file.file())).toList();
  }

  static StoredFragment deleting(StoredFragment fragment, IntPredicate doomed) {
    RoaringBitmap deleted =
        RoaringBitmap.bitmapOf(IntStream.range(0, (int) fragment.rows()).filter(doomed).toArray());
    return new StoredFragment(
        fragment.id(), fragment.rows(), fragment.files(), deleted, fragment.overlays());
  }

  /** Those of the fragments' {@code rows} that are not deleted. */
  static List<List<Object>> live(List<List<Object>> rows, List<StoredFragment> fragments) {
    List<List<Object>> live = new ArrayList<>();
    Iterator<List<Object>> all = rows.iterator();
    for (StoredFragment fragment : fragments) {
      for (int offset = 0; offset < fragment.rows(); offset++) {
        List<Object> row = all.next();
        if (!fragment.deleted().contains(offset)) {
          live.add(row);
        }
      }
    }
    return live;
  }

  /** Fails at the first difference, since a whole table is too much to print. */
  static void assertSameRows(String what, List<List<Object>> actual, List<List<Object>> expected) {
    assertThat(actual.size()).as("%s: rows", what).isEqualTo(expected.size());
    for (int row = 0; row < expected.size(); row++) {
      if (!actual.get(row).equals(expected.get(row))) {
        for (int column = 0; column < expected.get(row).size(); column++) {
          assertThat(actual.get(row).get(column))
              .as("%s: row %d, column %d", what, row, column)
              .isEqualTo(expected.get(row).get(column));
        }
      }
    }
  }

  private StoredFragment stored(FragmentMetadata fragment) {
    List<DataFile> files =
        fragment.getFiles().stream()
            .map(
                file ->
                    new DataFile(
                        dataFolder().resolve(file.getPath()),
                        Objects.requireNonNullElse(file.getFileSizeBytes(), 0L),
                        FileVersion.of(file.getFileMajorVersion(), file.getFileMinorVersion())
                            .orElseThrow(),
                        IntStream.of(file.getFields()).boxed().toList(),
                        IntStream.of(file.getColumnIndices()).boxed().toList()))
            .toList();
    return new StoredFragment(
        fragment.getId(), fragment.getPhysicalRows(), files, new RoaringBitmap(), List.of());
  }

  private static FragmentMetadata metadata(WrittenFile written) {
    DataFile file = written.file();
    org.lance.fragment.DataFile entry =
        new org.lance.fragment.DataFile(
            file.location().name(),
            integers(file.fieldIds()),
            integers(file.columnIndices()),
            file.version().major(),
            file.version().minor(),
            file.size(),
            null);
    return new FragmentMetadata(0, List.of(entry), written.rows(), null, null);
  }

  private static int[] integers(List<Integer> boxed) {
    return boxed.stream().mapToInt(Integer::intValue).toArray();
  }
}
