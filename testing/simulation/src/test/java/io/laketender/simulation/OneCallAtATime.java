package io.laketender.simulation;

import io.laketender.core.concurrent.Workers;
import io.laketender.core.option.Option;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.TableFormat;
import java.util.List;

/** A format whose reads of metadata do not overlap, so that a seed fixes their order. */
record OneCallAtATime(TableFormat format) implements TableFormat {
  @Override
  public String name() {
    return format.name();
  }

  @Override
  public boolean accepts(String target) {
    return format.accepts(target);
  }

  @Override
  public List<Option<?>> options() {
    return format.options();
  }

  @Override
  public List<ManifestStore> open(String target, Environment given) {
    return format.open(
        target,
        new Environment(
            given.store(),
            given.clock(),
            Workers.NONE,
            given.temporaryFolder(),
            given.memoryLimit()));
  }
}
