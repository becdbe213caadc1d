package io.laketender.format.parquet.internal.source;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.crypto.FileKeys;
import io.laketender.format.parquet.internal.page.InputFile;
import io.laketender.format.parquet.internal.page.ParquetWriter;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.SchemaElement;

/** How a task reaches a lake's files: through its context's store, and with their keys. */
public record FileAccess(RewriteContext context, FileKeys keys) {
  public InputFile open(Location location, long size) {
    return InputFile.of(context.store(), location, size, keys.keyOf(location));
  }

  public ParquetWriter create(Location location, List<SchemaElement> schema) {
    return new ParquetWriter(context.store(), location, keys.generate(location), schema);
  }

  /** Makes many small reads, with enough in flight to hide the store's latency. */
  public <T, R> List<R> readAll(List<T> items, Function<T, R> read) {
    return context.io().map(items, context.store().parallelism(), read);
  }
}
