package io.laketender.index.lance.internal.fold;

import io.laketender.core.option.Options;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.bundled.BundledBuilder;
import io.laketender.index.lance.internal.script.ScriptBuilder;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.table.lance.IndexBuilderKind;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The builder that the options name, and the bundled one for the types that it lacks. */
final class Builders implements AutoCloseable {
  private final BundledBuilder bundled;
  private final IndexBuilder chosen;

  /** lance-core is looked for in {@code libraries}. */
  Builders(Environment environment, Options options, ClassLoader libraries) {
    this.bundled = new BundledBuilder(environment, options, libraries);
    this.chosen =
        switch (options.get(LanceOptions.INDEX_BUILDER).orElse(IndexBuilderKind.BUNDLED)) {
          case BUNDLED -> bundled;
          case NODE -> new ScriptBuilder(ScriptBuilder.Language.NODE, environment, options);
          case PYTHON -> new ScriptBuilder(ScriptBuilder.Language.PYTHON, environment, options);
        };
  }

  /** Says which indexes may be built next. */
  void expect(TableIndexes indexes) {
    indexes.byName().values().stream()
        .flatMap(List::stream)
        .filter(segment -> IndexKind.of(segment) == IndexKind.FULL_TEXT)
        .findFirst()
        .ifPresent(bundled::expect);
  }

  /** Whether the user has named the Lance that the table is used with. */
  boolean isUsersOwn() {
    return !chosen.equals(bundled);
  }

  boolean writesCurrentLayouts() throws IOException {
    return chosen.writesCurrentLayouts();
  }

  /** Throws an {@link IndexSkippedException} if no builder takes the request. */
  IndexBuilder forRequest(BuildRequest request) throws IOException {
    Optional<String> refusal = chosen.refusal(request);
    if (refusal.isEmpty()) {
      return chosen;
    }
    if (bundled.refusal(request).isEmpty()) {
      return bundled;
    }
    throw skipped(refusal.get());
  }

  /** For a reason that another builder might not have. */
  IndexSkippedException skipped(String reason) {
    return new IndexSkippedException(
        reason + "; " + (isUsersOwn() ? "try another --index-builder" : IndexBuilder.USE_ANOTHER));
  }

  @Override
  public void close() {
    chosen.close();
    bundled.close();
  }
}
