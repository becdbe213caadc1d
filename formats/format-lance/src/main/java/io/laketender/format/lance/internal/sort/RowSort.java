package io.laketender.format.lance.internal.sort;

import io.laketender.core.LaketenderException;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.ScratchFolder;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.read.OpenFragment;
import io.laketender.format.lance.internal.schema.Leaf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An external merge sort of the live rows of fragments. */
public final class RowSort implements AutoCloseable {
  private static final int FAN_IN = 64;

  /** A buffer that grows has up to twice its content, and the file being written needs room too. */
  private static final int MEMORY_PER_RUN = 4;

  private static final long LARGEST_RUN = 512 << 20;

  /** Two arrays of row numbers, and one of the keys' prefixes. */
  private static final int BYTES_TO_SORT_A_ROW = 16;

  private final List<Leaf> leaves;
  private final RowKeys keys;
  private final RewriteContext context;
  private final long runBytes;
  private final long batchBytes;
  private final List<SpillFile> spilled = new ArrayList<>();
  private @Nullable ScratchFolder folder;
  private BatchSource sorted = () -> null;

  /** Carries these leaves, among which are those of the keys. */
  public RowSort(List<Leaf> leaves, RowKeys keys, RewriteContext context) {
    this.leaves = leaves;
    this.keys = keys;
    this.context = context;
    this.runBytes = Math.min(LARGEST_RUN, context.memoryLimit() / MEMORY_PER_RUN);
    this.batchBytes = Math.max(1, runBytes / FAN_IN);
  }

  /** Reads all rows. {@code onOpen} sees each source before its rows are read. */
  public void read(List<StoredFragment> sources, Consumer<OpenFragment> onOpen) {
    try {
      Batch last = spillAllButLast(new LiveRowReader(sources, leaves, context, onOpen));
      if (spilled.isEmpty()) {
        sorted = inOrder(last);
        return;
      }
      spill(inOrder(last));
      int merged = 0;
      for (; spilled.size() - merged > FAN_IN; merged += FAN_IN) {
        spill(
            new Merge(List.copyOf(spilled.subList(merged, merged + FAN_IN)), batchBytes, context));
      }
      sorted =
          new Merge(
              spilled.subList(merged, spilled.size()),
              batchBytes * FAN_IN / MEMORY_PER_RUN,
              context);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** The next rows in order, or null at the end. */
  public @Nullable Batch next() {
    try {
      return sorted.next();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      for (SpillFile file : spilled) {
        file.close();
      }
      if (folder != null) {
        folder.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Batch spillAllButLast(LiveRowReader reader) throws IOException {
    Batch run = new Batch(leaves);
    int ordinal = 0;
    for (int rows; (rows = reader.read(run.columns(), runBytes / 16)) > 0; ) {
      Batch filling = run;
      List<Rows> values =
          keys.leaves().stream().map(leaf -> filling.column(leaves.indexOf(leaf))).toList();
      Sink spelt = run.keys().data();
      for (int end = run.count() + rows; run.count() < end; ) {
        keys.spell(values, run.count(), spelt);
        spelt.writeInteger(Integer.BYTES, Integer.reverseBytes(ordinal++));
        run.keys().addEndingAt(spelt.size());
      }
      if (run.footprint() + (long) BYTES_TO_SORT_A_ROW * run.count() >= runBytes) {
        spill(inOrder(run));
        run = new Batch(leaves);
      }
    }
    return run;
  }

  private BatchSource inOrder(Batch run) {
    int[] order = run.sorted();
    int step =
        (int)
            Math.max(
                1,
                Math.min(order.length, batchBytes * order.length / Math.max(1, run.footprint())));
    Batch[] from = new Batch[step];
    Arrays.fill(from, run);
    PrimitiveIterator.OfInt starts =
        IntStream.iterate(0, start -> start < order.length, start -> start + step).iterator();
    return () -> {
      if (!starts.hasNext()) {
        return null;
      }
      context.advance(0);
      int start = starts.nextInt();
      int[] rows = Arrays.copyOfRange(order, start, Math.min(order.length, start + step));
      return Batch.gather(from, rows, rows.length, context.workers());
    };
  }

  private void spill(BatchSource rows) throws IOException {
    if (folder == null) {
      folder = ScratchFolder.below(context.temporaryFolder());
    }
    spilled.add(new SpillFile(folder.path().resolve("run" + spilled.size()), leaves, rows));
  }

  private LaketenderException failure(IOException cause) {
    return new LaketenderException(
        "%s cannot hold the rows of a sort (%s); choose another --temp-dir, or lower --max-sort-bytes"
            .formatted(context.temporaryFolder(), cause),
        cause);
  }
}
