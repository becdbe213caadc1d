package io.laketender.table.lance;

import io.laketender.core.format.FileFormat;
import io.laketender.core.option.Option;
import io.laketender.core.table.Distributable;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.TableFormat;
import io.laketender.table.lance.index.IndexMaintainer;
import io.laketender.table.lance.internal.LanceTargets;
import io.laketender.table.lance.internal.LanceUri;
import io.laketender.table.lance.internal.compaction.LanceFileFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Lance datasets and LanceDB folders, at a path or a URI. {@link LanceModule} registers it, so it
 * need not be named.
 */
public final class LanceTableFormat implements TableFormat, Distributable {
  /** Other formats mark their targets with a word and a colon, as in {@code ducklake:lake.db}. */
  private static final Pattern OTHER_FORMAT =
      Pattern.compile("(?!(?i:file):/)[A-Za-z]{2,}:(?!//).*", Pattern.DOTALL);

  private final IndexMaintainer maintainer = IndexMaintainer.onClassPath();

  @Override
  public String name() {
    return "lance";
  }

  @Override
  public boolean accepts(String target) {
    return !OTHER_FORMAT.matcher(target).matches();
  }

  @Override
  public Claim claim() {
    return Claim.ANY_LOCATION;
  }

  @Override
  public List<Option<?>> options() {
    return LanceOptions.ALL;
  }

  @Override
  public List<ManifestStore> open(String target, Environment environment) {
    LanceUri uri = LanceUri.resolve(target, environment);
    return new LanceTargets(uri.environment(), maintainer).open(uri.location());
  }

  @Override
  public FileFormat workerFileFormat() {
    return new LanceFileFormat();
  }
}
