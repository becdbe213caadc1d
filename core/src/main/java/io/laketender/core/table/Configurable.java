package io.laketender.core.table;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.option.Option;
import io.laketender.core.option.Options;
import io.laketender.core.report.ConfigReport;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@link ManifestStore} that stores config. The options choose the scope, such as a table. */
public interface Configurable {
  /** The stored values of the scope that the options choose. */
  List<ConfigReport.Entry> config(Options options);

  /**
   * Makes all the changes or none.
   *
   * @throws InvalidOptionException naming the key of a bad value
   */
  Update updateConfig(Map<String, String> set, Set<String> unset, Options options);

  /**
   * For each table, the options that its stored config has a value for. A policy's defaults give
   * way to these. Under the history's own name are those of all its tables together, if it has
   * several.
   */
  Map<String, Set<Option<?>>> storedOptions(Options options);

  /** What the user should know of these entries, such as a key that nothing reads. */
  default List<String> warningsAbout(List<ConfigReport.Entry> config) {
    return List.of();
  }

  /**
   * What a change of the config came to.
   *
   * @param config the stored values afterwards
   * @param committedVersions the versions that it added, which may set off an auto-cleanup
   */
  record Update(List<ConfigReport.Entry> config, Set<Long> committedVersions) {
    public Update {
      config = List.copyOf(config);
      committedVersions = Set.copyOf(committedVersions);
    }
  }
}
