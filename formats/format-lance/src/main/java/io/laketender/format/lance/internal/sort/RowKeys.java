package io.laketender.format.lance.internal.sort;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.format.ZCurve;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Spells the key by which a row is sorted: its columns in turn, or its position on the curve. */
public final class RowKeys {
  /** A longer value is sampled by its start, which divides the values just as well. */
  private static final int SAMPLED_BYTES = 64;

  private final List<KeyColumn> columns;
  private final ZCurve curve;
  private final Sink scratch = new Sink();
  private final List<List<byte[]>> sample = new ArrayList<>();

  /** For each column; none unless rows are clustered. */
  private final List<byte[][]> boundaries = new ArrayList<>();

  /**
   * Reads the columns once for a sample if rows are clustered. The sources alone decide its rows.
   */
  public RowKeys(
      List<KeyColumn> columns,
      boolean clustered,
      List<StoredFragment> sources,
      RewriteContext context) {
    this.columns = columns;
    this.curve = new ZCurve(columns.size());
    if (clustered) {
      drawSample(sources, context);
      for (List<byte[]> values : sample) {
        List<byte[]> sorted = values.stream().sorted(Arrays::compareUnsigned).toList();
        boundaries.add(
            sorted.isEmpty()
                ? new byte[0][]
                : IntStream.of(curve.boundaries(sorted.size()))
                    .mapToObj(sorted::get)
                    .toArray(byte[][]::new));
      }
    }
  }

  public List<Leaf> leaves() {
    return columns.stream().map(KeyColumn::leaf).toList();
  }

  /**
   * The {@linkplain Batch#prefix prefixes} at which clustered rows start each further file of about
   * so many.
   */
  public long[] cuts(double files) {
    long[] positions = new long[sample.get(0).size()];
    for (int key = 0; key < columns.size(); key++) {
      for (int row = 0; row < positions.length; row++) {
        scratch.resize(0);
        scratch.write(Slice.of(sample.get(key).get(row)));
        positions[row] |= placeOfScratch(key);
      }
    }
    Arrays.sort(positions);
    return curve.cuts(positions, files);
  }

  /** Appends the key of one row, of which {@code values} has the columns of {@link #leaves}. */
  void spell(List<Rows> values, int row, Sink out) {
    long position = 0;
    for (int key = 0; key < columns.size(); key++) {
      if (boundaries.isEmpty()) {
        columns.get(key).spell(values.get(key), row, out);
      } else {
        scratch.resize(0);
        columns.get(key).spell(values.get(key), row, scratch);
        position |= placeOfScratch(key);
      }
    }
    if (!boundaries.isEmpty()) {
      out.writeInteger(Long.BYTES, Long.reverseBytes(position));
    }
  }

  private long placeOfScratch(int key) {
    byte[][] steps = boundaries.get(key);
    int rank = 0;
    for (int high = steps.length; rank < high; ) {
      int middle = (rank + high) >>> 1;
      if (KeyColumn.compare(scratch, steps[middle]) >= 0) {
        rank = middle + 1;
      } else {
        high = middle;
      }
    }
    return curve.spread(key, rank);
  }

  private void drawSample(List<StoredFragment> sources, RewriteContext context) {
    columns.forEach(column -> sample.add(new ArrayList<>()));
    int oneIn =
        (int) (1 + sources.stream().mapToLong(StoredFragment::liveRows).sum() / ZCurve.SAMPLE_ROWS);
    // Its sequence is specified, so another process draws the same rows.
    Random lots = new Random(0);
    List<Rows> values = leaves().stream().map(Rows::new).toList();
    LiveRowReader reader = new LiveRowReader(sources, leaves(), context, source -> {});
    for (int rows;
        (rows = reader.read(values, RowSource.BATCH_BYTES)) > 0;
        values.forEach(Rows::clear)) {
      for (int row = 0; row < rows; row++) {
        if (lots.nextInt(oneIn) == 0) {
          addToSample(values, row);
        }
      }
    }
  }

  private void addToSample(List<Rows> values, int row) {
    for (int key = 0; key < columns.size(); key++) {
      scratch.resize(0);
      columns.get(key).spell(values.get(key), row, scratch);
      sample.get(key).add(Arrays.copyOf(scratch.array(), Math.min(scratch.size(), SAMPLED_BYTES)));
    }
  }
}
