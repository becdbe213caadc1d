package io.laketender.index.lance.internal.bundled;

import io.laketender.core.option.Options;
import io.laketender.core.table.Environment;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.index.lance.internal.build.BuildOrder;
import io.laketender.index.lance.internal.build.BuildOrder.Method;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.build.BuilderProcess;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.build.LocalTable;
import io.laketender.index.lance.internal.build.Templates;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.TextOptions;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds with the lance-core on the class path, which may be older than the table's writers. */
public final class BundledBuilder implements IndexBuilder {
  private static final int NEWEST_TEXT_FORMAT = 2;

  /** The kinds that lance-core builds, with the latest version of their files that it writes. */
  private static final Map<IndexKind, Integer> VERSIONS =
      Map.of(
          IndexKind.BTREE, 0,
          IndexKind.BITMAP, 0,
          IndexKind.NGRAM, 0,
          IndexKind.ZONE_MAP, 0,
          IndexKind.BLOOM_FILTER, 0,
          IndexKind.LABEL_LIST, 1,
          IndexKind.FULL_TEXT, NEWEST_TEXT_FORMAT,
          IndexKind.VECTOR, 1);

  /** Those that need no dictionary. */
  private static final Set<String> TOKENIZERS = Set.of("simple", "whitespace", "raw", "ngram");

  private final Environment environment;
  private final Options options;
  private final ClassLoader libraries;
  private @Nullable BuilderProcess process;
  private int textFormat = NEWEST_TEXT_FORMAT;

  /** lance-core is looked for in {@code libraries}. */
  public BundledBuilder(Environment environment, Options options, ClassLoader libraries) {
    this.environment = environment;
    this.options = options;
    this.libraries = libraries;
  }

  @Override
  public Optional<String> refusal(BuildRequest request) {
    if (!BuilderCommand.isInstalled(libraries)) {
      return Optional.of("this installation has no bundled builder");
    }
    StoredSegment model = request.model();
    Integer newest = VERSIONS.get(model.kind());
    if (newest == null) {
      return Optional.of("lance-core cannot build this kind of index");
    }
    if (request.type().endsWith("_RQ")) {
      return Optional.of("lance-core cannot write IVF_RQ as later releases of Lance do");
    }
    if (model.entry().getIndexVersion() > newest) {
      return Optional.of(
          "lance-core cannot write version %d of its files"
              .formatted(model.entry().getIndexVersion()));
    }
    if (request.training().isPresent() && request.type().equals("IVF_HNSW_FLAT")) {
      return Optional.of("lance-core cannot train IVF_HNSW_FLAT");
    }
    return model.kind() == IndexKind.FULL_TEXT ? refusalOfText(request) : Optional.empty();
  }

  @Override
  public boolean writesCurrentLayouts() {
    return true;
  }

  @Override
  public void build(BuildRequest request, LocalTable table) throws IOException {
    BuildOrder order = request.order(methodFor(request));
    StoredSegment model = request.model();
    boolean isText = model.kind() == IndexKind.FULL_TEXT;
    Optional<Stemming> stemming =
        isText ? Stemming.of(model.entry(), order.parameters()) : Optional.empty();
    if (stemming.isPresent()) {
      table.fill(
          request.column().onlyText(),
          table.fileVersion() == FileVersion.V0_1 ? FileVersion.V2_0 : table.fileVersion(),
          (copy, context, deleted) -> new TextCopy(stemming.get(), deleted).write(copy, context),
          List.of());
    } else {
      List<IndexSegment> templates =
          order.method() == Method.CREATE ? List.of() : List.of(template(model, table));
      table.fill(request.column(), table.fileVersion(), LocalTable.Copier.PLAIN, templates);
    }
    // Lance cannot merge text segments of different formats, so a new one follows the model.
    running(isText ? textFormatOf(model.entry()) : textFormat).build(table, order);
  }

  /**
   * Starting the builder anew takes seconds, so other builds use the format that a text will need.
   */
  public void expect(IndexSegment text) {
    if (process == null) {
      textFormat = Math.min(NEWEST_TEXT_FORMAT, textFormatOf(text));
    }
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
      process = null;
    }
  }

  private static Optional<String> refusalOfText(BuildRequest request) {
    if (request.column().isList()) {
      return Optional.of("releases of Lance index a list of texts differently");
    }
    Map<String, Object> text = TextOptions.of(request.model());
    String tokenizer = String.valueOf(text.get("base_tokenizer"));
    if (!TOKENIZERS.contains(tokenizer)) {
      return Optional.of(
          "lance-core may not split text as the tokenizer '%s' in its %s does"
              .formatted(tokenizer, TextOptions.FILE));
    }
    return Stemming.refusal(request.model().entry(), text);
  }

  private static Method methodFor(BuildRequest request) {
    if (request.shape().isEmpty() || request.training().isPresent()) {
      return Method.CREATE;
    }
    // As trained, a graph gets lance-core's defaults, and the index's own parameters would be lost.
    return request.replacesAll() && request.shape().get().hasGraph()
        ? Method.CREATE_OR_EXTEND
        : Method.EXTEND;
  }

  private IndexSegment template(StoredSegment model, LocalTable table) throws IOException {
    IndexSegment template = Templates.entryFor(model);
    Templates.copyTraining(environment.store(), model, table.createFolderOf(template));
    return template;
  }

  private static int textFormatOf(IndexSegment text) {
    return Math.max(1, text.getIndexVersion());
  }

  private BuilderProcess running(int format) throws IOException {
    if (process == null || !process.isAlive() || textFormat != format) {
      close();
      process =
          BuilderProcess.start(
              environment, options, home -> BuilderCommand.in(home, libraries, format));
      textFormat = format;
    }
    return process;
  }
}
