package io.laketender.format.lance.internal.sort;

import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.schema.Leaf;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** Batches in a temporary file, which is written once, read once and then deleted. */
final class SpillFile implements BatchSource, Closeable {
  private final Path path;
  private final List<Leaf> leaves;
  private final CRC32C written = new CRC32C();
  private final CRC32C read = new CRC32C();
  private int batches;
  private @Nullable DataInputStream input;

  SpillFile(Path path, List<Leaf> leaves, BatchSource content) throws IOException {
    this.path = path;
    this.leaves = leaves;
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(
                new CheckedOutputStream(Files.newOutputStream(path), written)))) {
      for (Batch batch; (batch = content.next()) != null; batches++) {
        write(batch.keys(), out);
        for (Rows column : batch.columns()) {
          out.writeInt(column.entries());
          column.repetition().writeTo(out);
          column.definition().writeTo(out);
          write(column.values(), out);
        }
      }
    }
  }

  @Override
  public @Nullable Batch next() throws IOException {
    if (batches == 0) {
      return null;
    }
    if (input == null) {
      input =
          new DataInputStream(
              new BufferedInputStream(new CheckedInputStream(Files.newInputStream(path), read)));
    }
    Batch batch = new Batch(leaves);
    read(input, batch.keys());
    for (Rows column : batch.columns()) {
      column.addEntries(input.readInt());
      column.repetition().readFrom(input);
      column.definition().readFrom(input);
      read(input, column.values());
    }
    if (--batches == 0) {
      close();
      if (read.getValue() != written.getValue()) {
        throw new IOException(path + " does not read back as it was written");
      }
    }
    return batch;
  }

  @Override
  public void close() throws IOException {
    if (input != null) {
      input.close();
    }
    Files.deleteIfExists(path);
  }

  private static void write(Values values, DataOutputStream out) throws IOException {
    out.writeInt(values.count());
    out.writeInt(values.data().size());
    out.write(values.data().array(), 0, values.data().size());
    if (values.shape().isVariable()) {
      ByteBuffer ends = ByteBuffer.allocate(Integer.BYTES * values.count());
      IntStream.rangeClosed(1, values.count()).forEach(index -> ends.putInt(values.start(index)));
      out.write(ends.array());
    }
    for (int depth = 0; depth < values.shape().dimensions().size(); depth++) {
      values.itemNulls(depth).writeTo(out);
    }
  }

  private static void read(DataInputStream in, Values values) throws IOException {
    int count = in.readInt();
    int size = in.readInt();
    values.data().extend(size);
    in.readFully(values.data().array(), 0, size);
    if (values.shape().isVariable()) {
      ByteBuffer ends = ByteBuffer.wrap(in.readNBytes(Integer.BYTES * count));
      IntStream.range(0, count).forEach(index -> values.addEndingAt(ends.getInt()));
    } else {
      values.addWritten(count);
    }
    for (int depth = 0; depth < values.shape().dimensions().size(); depth++) {
      values.itemNulls(depth).readFrom(in);
    }
  }
}
