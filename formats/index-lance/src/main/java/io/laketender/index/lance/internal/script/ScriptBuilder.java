package io.laketender.index.lance.internal.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.laketender.core.option.Options;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.build.BuildOrder;
import io.laketender.index.lance.internal.build.BuildOrder.Method;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.build.BuilderProcess;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.build.LocalTable;
import io.laketender.index.lance.internal.build.Templates;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.index.lance.internal.segment.VectorFiles;
import io.laketender.table.lance.LanceOptions;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds with the user's own Lance, through a fixed script that reads orders. */
public final class ScriptBuilder implements IndexBuilder {
  /** What a script writes once its library has loaded. */
  private static final String LIBRARY_FILE = "library.json";

  /** The index that keeps LanceDB from compacting, since no release can open this version. */
  private static final int UNREADABLE_VERSION = 1_000_000;

  private final Language language;
  private final Environment environment;
  private final Options options;
  private @Nullable Running running;

  /** The languages in which Lance is used. */
  public enum Language {
    NODE("node", "builder.cjs"),
    PYTHON("python3", "builder.py");

    private final String interpreter;
    private final String script;

    Language(String interpreter, String script) {
      this.interpreter = interpreter;
      this.script = script;
    }
  }

  /**
   * @param creates the types of index that it builds from parameters
   * @param extendsTypes those that it builds after a template
   */
  record Library(
      String name, boolean currentLayouts, Set<String> creates, Set<String> extendsTypes) {}

  private record Running(BuilderProcess process, Library library) {}

  public ScriptBuilder(Language language, Environment environment, Options options) {
    this.language = language;
    this.environment = environment;
    this.options = options;
  }

  @Override
  public Optional<String> refusal(BuildRequest request) throws IOException {
    Library library = running().library();
    boolean creates = methodFor(request) == Method.CREATE;
    return (creates ? library.creates() : library.extendsTypes()).contains(request.type())
        ? Optional.empty()
        : Optional.of(
            "%s cannot %s an index of the type %s"
                .formatted(library.name(), creates ? "create" : "extend", request.type()));
  }

  @Override
  public boolean writesCurrentLayouts() throws IOException {
    return running().library().currentLayouts();
  }

  @Override
  public void build(BuildRequest request, LocalTable table) throws IOException {
    BuildOrder order = request.order(methodFor(request));
    List<IndexSegment> segments =
        order.method() == Method.EXTEND ? templates(request.model(), table) : List.of();
    table.fill(request.column(), table.fileVersion(), LocalTable.Copier.PLAIN, segments);
    running().process().build(table, order);
    table.keepOnlyBuiltSegment();
    running().process().build(table, request.order(Method.CHECK));
  }

  @Override
  public void close() {
    if (running != null) {
      running.process().close();
      running = null;
    }
  }

  /** A template carries every parameter, also those that the library's own calls lack. */
  private static Method methodFor(BuildRequest request) {
    StoredSegment model = request.model();
    boolean hasNoParameters =
        Set.of(IndexKind.BITMAP, IndexKind.LABEL_LIST, IndexKind.FM).contains(model.kind());
    return hasNoParameters || request.training().isPresent() || model.hasEarlyLayout()
        ? Method.CREATE
        : Method.EXTEND;
  }

  /**
   * LanceDB for Node.js extends an index only in {@code optimize()}, which would also compact the
   * table and redraw the partitions of a vector index. It leaves the fragments under an index that
   * it cannot open alone, and the partitions of an index whose segments differ in their training.
   */
  private List<IndexSegment> templates(StoredSegment model, LocalTable table) throws IOException {
    List<IndexSegment> segments = new ArrayList<>();
    IndexSegment template = Templates.entryFor(model);
    boolean isVector = model.kind() == IndexKind.VECTOR;
    if (language == Language.NODE) {
      segments.add(
          SegmentEntries.covering(Templates.entryFor(model), table.fragmentIds()).toBuilder()
              .setName("unreadable")
              .setIndexVersion(UNREADABLE_VERSION)
              .build());
      if (isVector) {
        segments.add(otherwiseTrained(model, table));
      }
    }
    if (isVector) {
      Templates.copyTraining(environment.store(), model, table.createFolderOf(template));
      segments.add(template);
    } else {
      EmptiedFiles.write(model, table.createFolderOf(template));
      segments.add(template.toBuilder().clearFiles().build());
    }
    return segments;
  }

  private IndexSegment otherwiseTrained(StoredSegment model, LocalTable table) throws IOException {
    IndexSegment other = Templates.entryFor(model);
    Path folder = table.createFolderOf(other);
    Templates.copyTraining(environment.store(), model, folder);
    try (RandomAccessFile file =
        new RandomAccessFile(folder.resolve(VectorFiles.SEARCH).toFile(), "rw")) {
      long start = model.file(VectorFiles.SEARCH).outlineStart();
      byte[] outline = new byte[Math.toIntExact(file.length() - start)];
      file.seek(start);
      file.readFully(outline);
      String centroids = new VectorFiles(model).centroids().toString(ISO_8859_1);
      int first = new String(outline, ISO_8859_1).indexOf(centroids);
      file.seek(start + first);
      file.write(outline[first] ^ 1);
    }
    return other;
  }

  private Running running() throws IOException {
    if (running == null || !running.process().isAlive()) {
      close();
      BuilderProcess process = BuilderProcess.start(environment, options, this::command);
      try {
        String library = process.awaitOwnFile(LIBRARY_FILE);
        running = new Running(process, BuildOrder.JSON.readValue(library, Library.class));
      } catch (IOException | RuntimeException e) {
        process.close();
        throw e;
      }
    }
    return running;
  }

  /** It keeps the working directory, from which the user's packages are found. */
  private ProcessBuilder command(Path home) throws IOException {
    Path script = home.resolve(language.script);
    try (InputStream source =
        requireNonNull(ScriptBuilder.class.getResourceAsStream(language.script))) {
      Files.copy(source, script);
    }
    String interpreter = options.get(LanceOptions.INDEX_INTERPRETER).orElse(language.interpreter);
    return new ProcessBuilder(interpreter, script.toString());
  }
}
