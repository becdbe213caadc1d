package io.laketender.table.lance.index;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.lance.IndexRemapMode;
import io.laketender.table.lance.proto.DataFragment;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * How segments are remapped.
 *
 * @param threads the most segments at once
 * @param checkpoint to be run now and then; it throws if the work is to be given up
 * @param reordered for the sources of each rewrite that changed the order of its rows, the new
 *     place of each live row. It is costly to get
 */
public record RemapSettings(
    IndexRemapMode mode,
    int threads,
    Runnable checkpoint,
    Map<List<DataFragment>, Supplier<IntUnaryOperator>> reordered) {
  public RemapSettings(
      IndexRemapMode mode,
      Options options,
      Runnable checkpoint,
      Map<List<DataFragment>, Supplier<IntUnaryOperator>> reordered) {
    this(
        mode,
        options
            .get(CommonOptions.NUM_THREADS)
            .map(Math::toIntExact)
            .orElse(Runtime.getRuntime().availableProcessors()),
        checkpoint,
        reordered);
  }
}
