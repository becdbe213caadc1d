package com.example.lines.adapter;

import com.example.lines.LinesTable;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.Option;
import io.laketender.core.option.ValueType;
import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.TableFormat;
import java.util.List;

/** Lets Laketender maintain any folder whose name ends in {@code .lines}. */
public final class LinesFormat implements TableFormat {
  public static final Option<Long> LINES_PER_FILE =
      Option.of(
          "lines_per_file",
          ValueType.count(1, 10_000_000),
          "Files are merged until they have this many lines. Default: 100,000.",
          Option.Step.COMPACT);

  @Override
  public String name() {
    return "lines";
  }

  @Override
  public boolean accepts(String target) {
    return target.endsWith(".lines") || target.endsWith(".lines/");
  }

  @Override
  public List<Option<?>> options() {
    return List.of(LINES_PER_FILE);
  }

  @Override
  public List<ManifestStore> open(String target, Environment environment) {
    Location root = environment.store().canonical(Location.parse(target));
    LinesTable table = new LinesTable(environment.store(), root, environment.clock());
    if (table.latest().version() == 0) {
      throw new LaketenderException(root + " holds no table of lines; check the location");
    }
    return List.of(new LinesManifestStore(table));
  }
}
