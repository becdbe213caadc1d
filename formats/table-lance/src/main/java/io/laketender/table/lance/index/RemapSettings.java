package io.laketender.table.lance.index;

import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.table.lance.IndexRemapMode;

/**
 * How segments are remapped.
 *
 * @param threads the most segments at once
 * @param checkpoint to be run now and then; it throws if the work is to be given up
 */
public record RemapSettings(IndexRemapMode mode, int threads, Runnable checkpoint) {
  public RemapSettings(IndexRemapMode mode, Options options, Runnable checkpoint) {
    this(
        mode,
        options
            .get(CommonOptions.NUM_THREADS)
            .map(Math::toIntExact)
            .orElse(Runtime.getRuntime().availableProcessors()),
        checkpoint);
  }
}
