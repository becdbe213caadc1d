package io.laketender.index.lance.internal.fold;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Options;
import io.laketender.table.lance.IndexBuilderKind;
import io.laketender.table.lance.LanceOptions;

/** The rules among the options for indexes. */
public final class IndexSettings {
  private IndexSettings() {}

  /** Refuses an option that would have no effect without another. */
  public static void requireConsistent(Options options) {
    IndexBuilderKind builder =
        options.get(LanceOptions.INDEX_BUILDER).orElse(IndexBuilderKind.BUNDLED);
    if (options.get(LanceOptions.INDEX_INTERPRETER).isPresent()
        && builder == IndexBuilderKind.BUNDLED) {
      throw new InvalidOptionException(
          "--index-interpreter does not apply to the bundled builder; add --index-builder node or"
              + " --index-builder python");
    }
    if (options.get(LanceOptions.INDEX_PARTITIONS).isPresent()
        && !options.isOn(LanceOptions.RETRAIN)) {
      throw new InvalidOptionException(
          "--index-partitions takes effect by training an index anew; add --retrain");
    }
  }

  static boolean selects(Options options, String index) {
    return options.get(LanceOptions.INDEX_NAMES).map(names -> names.contains(index)).orElse(true);
  }
}
