package io.laketender.index.lance.internal.fold;

import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.option.Options;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.table.lance.index.TableIndexes;
import java.io.IOException;
import java.util.Optional;

/** Finds out beforehand whether rows that leave an index can be put back. */
public final class Refill {
  private Refill() {}

  /** Why an update with these options could not add rows to the index, if so. */
  public static Optional<String> obstacle(
      Environment environment, Options options, TableIndexes indexes, String name) {
    if (!IndexSettings.selects(options, name)) {
      return Optional.of("--index leaves it out");
    }
    try (Builders builders = new Builders(environment, options, Refill.class.getClassLoader())) {
      IndexState index = new IndexState(environment.store(), indexes, name);
      index.requireBuildable();
      builders.forRequest(
          new BuildRequest(index.stored(index.model()), index.column(), Optional.empty(), false));
      return Optional.empty();
    } catch (IndexSkippedException | UnsupportedTableException | DamagedFileException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return Optional.of("nothing can be built in " + environment.temporaryFolder() + ": " + e);
    }
  }
}
