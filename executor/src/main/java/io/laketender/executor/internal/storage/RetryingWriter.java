package io.laketender.executor.internal.storage;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.executor.internal.concurrent.Interrupts;
import java.nio.ByteBuffer;

/**
 * Offers a writer the rest again after a transient failure. Progress earns a fresh set of tries.
 */
record RetryingWriter(ObjectWriter writer, Retry retry) implements ObjectWriter {
  @Override
  public void write(ByteBuffer bytes) {
    retry.run(() -> writer.write(bytes), writer::size);
  }

  @Override
  public void append(ObjectStore store, Location source, long position, long length) {
    long start = writer.size();
    retry.run(
        () -> {
          long done = writer.size() - start;
          writer.append(store, source, position + done, length - done);
        },
        writer::size);
  }

  @Override
  public long size() {
    return writer.size();
  }

  @Override
  public void finish() {
    retry.run(writer::finish, writer::size);
  }

  @Override
  public void close() {
    Interrupts.despiteEarlierInterrupt(writer::close);
  }
}
