package io.laketender.testsupport.lance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.Fragment;
import org.lance.ReadOptions;
import org.lance.Ref;
import org.lance.Version;
import org.lance.WriteDatasetBuilder;
import org.lance.WriteParams.WriteMode;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;
import org.lance.merge.MergeInsertParams;

/**
 * Real Lance ({@code org.lance:lance-core}) pointed at one dataset. Each call opens the dataset
 * anew, so no cache can hide a damaged file. Rows are {@link PlainValues}.
 *
 * <p>A panic in Lance's native code aborts the JVM; a test run that dies without a report has
 * usually written a malformed file.
 */
public final class LanceJudge {
  /** Never closed, because Lance releases exported buffers on its own threads, at its own time. */
  public static final BufferAllocator ALLOCATOR = new RootAllocator();

  private static final int TAKE_SAMPLE_ROWS = 300;

  private final String uri;
  private final Map<String, String> storageOptions;
  private final @Nullable Ref ref;

  private LanceJudge(String uri, Map<String, String> storageOptions, @Nullable Ref ref) {
    this.uri = uri;
    this.storageOptions = Map.copyOf(storageOptions);
    this.ref = ref;
  }

  /** The latest version of the dataset in a local folder, which need not exist yet. */
  public static LanceJudge of(Path dataset) {
    return of(dataset.toString(), Map.of());
  }

  /** The latest version of the dataset at a URI, with Lance's storage options. */
  public static LanceJudge of(String uri, Map<String, String> storageOptions) {
    return new LanceJudge(uri, storageOptions, null);
  }

  /** The same dataset at an older version of its main branch. */
  public LanceJudge atVersion(long version) {
    return at(Ref.ofMain(version));
  }

  /** The same dataset at a tag, a branch, or a version of a branch. */
  public LanceJudge at(Ref other) {
    return new LanceJudge(uri, storageOptions, other);
  }

  /** Every row, in scan order. A blob column shows where its bytes lie. */
  public List<List<@Nullable Object>> scan() {
    return scan(UnaryOperator.identity());
  }

  /** The rows of a scan with a filter, a projection or row ids. */
  public List<List<@Nullable Object>> scan(UnaryOperator<ScanOptions.Builder> options) {
    return scanning(options.apply(new ScanOptions.Builder()).build(), PlainValues::remainingRows);
  }

  /** The rows at these positions of the scan order, fetched by random access. */
  public List<List<@Nullable Object>> take(List<Long> positions) {
    if (positions.isEmpty()) {
      return List.of();
    }
    return read(
        dataset -> {
          List<String> columns =
              dataset.getSchema().getFields().stream().map(Field::getName).toList();
          try {
            return PlainValues.rows(dataset.take(positions, columns));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /**
   * Every row in scan order, after checking that random access gives the same for a sample. A
   * top-level blob column shows its bytes, so the result is comparable across a rewrite.
   */
  public List<List<@Nullable Object>> scanAndTake() {
    List<List<@Nullable Object>> rows = scan();
    List<Long> positions = samplePositions(rows.size());
    List<List<@Nullable Object>> taken = take(positions);
    for (int i = 0; i < positions.size(); i++) {
      List<@Nullable Object> scanned = rows.get(positions.get(i).intValue());
      if (!scanned.equals(taken.get(i))) {
        throw new AssertionError(
            "Row %d of %s is %s by scan but %s by take"
                .formatted(positions.get(i), uri, scanned, taken.get(i)));
      }
    }
    change(dataset -> LanceBlobs.replaceDescriptors(dataset, rows));
    return rows;
  }

  /** The first rows of the first fragment, as something to append. */
  public Batches firstRows(int rows) {
    return scanning(
        new ScanOptions.Builder().limit(rows).build(),
        reader -> {
          reader.loadNextBatch();
          return Batches.of(reader.getVectorSchemaRoot(), reader);
        });
  }

  /** The rows of each batch of a scan, which in file version 0.1 are the row groups. */
  public List<Integer> batchRows() {
    return scanning(
        new ScanOptions.Builder().build(),
        reader -> {
          List<Integer> rows = new ArrayList<>();
          while (reader.loadNextBatch()) {
            rows.add(reader.getVectorSchemaRoot().getRowCount());
          }
          return rows;
        });
  }

  /** The number of the version that is opened. */
  public long version() {
    return read(Dataset::version);
  }

  /** The numbers of all versions that Lance lists, oldest first. */
  public List<Long> versions() {
    return read(dataset -> dataset.listVersions().stream().map(Version::getId).toList());
  }

  /** The live rows of each fragment, in scan order. */
  public List<Integer> fragmentRows() {
    return read(dataset -> dataset.getFragments().stream().map(Fragment::countRows).toList());
  }

  /** Creates the dataset in a file version such as {@code 2.1}. */
  public LanceJudge create(String fileVersion, Batches rows) {
    return write(rows, writer -> writer.mode(WriteMode.CREATE).dataStorageVersion(fileVersion));
  }

  /** Appends the rows as one fragment. */
  public LanceJudge append(Batches rows) {
    return write(rows, writer -> writer.mode(WriteMode.APPEND));
  }

  /** Writes rows with any of Lance's write options. */
  public LanceJudge write(Batches rows, UnaryOperator<WriteDatasetBuilder> options) {
    try (ArrowReader reader = rows.reader(ALLOCATOR)) {
      WriteDatasetBuilder writer = Dataset.write().allocator(ALLOCATOR).reader(reader).uri(uri);
      options.apply(writer.storageOptions(storageOptions)).execute().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  /** Replaces the rows that have the same {@code id}; the new rows may lack some columns. */
  public LanceJudge update(Batches rows) {
    return change(dataset -> update(dataset, rows));
  }

  /** The same through a handle, which may be at an older version. */
  public static void update(Dataset dataset, Batches rows) {
    MergeInsertParams parameters =
        new MergeInsertParams(List.of("id"))
            .withMatchedUpdateAll()
            .withNotMatched(MergeInsertParams.WhenNotMatched.DoNothing);
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(ALLOCATOR)) {
      Data.exportArrayStream(ALLOCATOR, rows.reader(ALLOCATOR), stream);
      dataset.mergeInsert(parameters, stream).dataset().close();
    }
  }

  /** Deletes the rows that match a SQL predicate. */
  public LanceJudge delete(String predicate) {
    return change(dataset -> dataset.delete(predicate));
  }

  /** Runs Lance's own compaction with its defaults. */
  public LanceJudge compact() {
    return change(Dataset::compact);
  }

  /** Tags a version of the main branch. */
  public LanceJudge tag(String name, long version) {
    return change(dataset -> dataset.tags().create(name, version));
  }

  /** Opens the dataset for any other change. */
  public LanceJudge change(Consumer<Dataset> change) {
    try (Dataset dataset = open()) {
      change.accept(dataset);
    }
    return this;
  }

  /** Opens the dataset for any other question. */
  public <T> T read(Function<Dataset, T> question) {
    try (Dataset dataset = open()) {
      return question.apply(dataset);
    }
  }

  /** A handle that stays at its version, as a slow writer's does. The caller closes it. */
  public Dataset open() {
    ReadOptions options = new ReadOptions.Builder().setStorageOptions(storageOptions).build();
    Dataset latest = Dataset.open().allocator(ALLOCATOR).uri(uri).readOptions(options).build();
    if (ref == null) {
      return latest;
    }
    try (latest) {
      return latest.checkout(ref);
    }
  }

  private interface Reading<T> {
    T from(ArrowReader reader) throws IOException;
  }

  private <T> T scanning(ScanOptions options, Reading<T> reading) {
    try (Dataset dataset = open();
        LanceScanner scanner = dataset.newScan(options);
        ArrowReader reader = scanner.scanBatches()) {
      return reading.from(reader);
    } catch (Exception e) {
      throw new IllegalStateException("Lance cannot scan " + uri + ": " + e.getMessage(), e);
    }
  }

  private static List<Long> samplePositions(int rows) {
    if (rows == 0) {
      return List.of();
    }
    List<Long> positions = new ArrayList<>(List.of(0L, rows - 1L));
    new Random(rows).longs(TAKE_SAMPLE_ROWS, 0, rows).forEach(positions::add);
    Collections.sort(positions);
    return positions.stream().distinct().toList();
  }
}
