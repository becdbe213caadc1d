package io.laketender.core.table;

import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** A {@link ManifestStore} whose files can be checked. */
public interface Verifiable {
  /** Each file that a retained version reaches, once. The options say how deep a check goes. */
  List<FileCheck> fileChecks(Options options);

  /**
   * What must hold for one file. The caller tests that it exists and has its size.
   *
   * @param size as the metadata records it, if it does
   * @param content throws if the file's content is not sound; it may run beside other checks
   */
  record FileCheck(Location location, OptionalLong size, Consumer<RewriteContext> content) {}
}
