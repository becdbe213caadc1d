package io.laketender.table.lance.internal.compaction;

import io.laketender.core.LaketenderException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.format.AdjustedContext;
import io.laketender.core.format.FileFormat;
import io.laketender.core.format.RewriteContext;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.RewriteRequest;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.rewrite.RowDigest;
import io.laketender.format.lance.internal.rewrite.SortedRewrite;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.table.lance.internal.layout.FeatureFlag;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.RewriteInput;
import io.laketender.table.lance.proto.RewriteOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Runs tasks on Lance's file format, and describes the new files as a manifest will. */
public final class LanceFileFormat implements FileFormat {
  @Override
  public String name() {
    return "lance";
  }

  @Override
  public RewriteResult rewrite(RewriteTask task, RewriteContext context) {
    Job job = new Job(task, context);
    List<StoredFragment> sources = job.loadSources();
    // Read first, so that damaged row ids stop the task before it writes.
    Optional<RowLineage> lineage = job.lineage(sources);
    RewriteOutput.Builder output = RewriteOutput.newBuilder();
    List<RewriteResult.NewFragment> fragments = new ArrayList<>();
    List<WrittenFile> newFiles;
    if (job.order.isPresent()) {
      Permutation moved = new Permutation(lineage.isPresent() ? task.liveRows() : 0);
      newFiles = new SortedRewrite(job.request(sources), job.order.get(), job.context).run(moved);
      lineage.ifPresent(rows -> rows.reorder(moved::placeOf));
      output.setOrderChecksum(moved.checksum());
    } else {
      newFiles = DataFiles.rewrite(job.request(sources), job.context);
    }
    for (WrittenFile written : newFiles) {
      DataFragment.Builder entry = StoredFragments.entryOf(written);
      lineage.ifPresent(rows -> rows.assign(entry));
      output.addFragments(entry);
      List<Location> files = new ArrayList<>(List.of(written.file().location()));
      files.addAll(written.sidecars());
      fragments.add(new RewriteResult.NewFragment(written.rows(), written.file().size(), files));
    }
    return new RewriteResult(task, fragments, Payloads.of(output));
  }

  @Override
  public Location outputFolder(RewriteTask task) {
    return Location.parse(Payloads.inputOf(task).getFolder()).resolve(TableFolder.DATA);
  }

  @Override
  public void check(RewriteResult result, RewriteContext context) {
    Job job = new Job(result.task(), context);
    List<DataFragment> fragments = Payloads.outputOf(result).getFragmentsList();
    if (rows(fragments) != result.task().liveRows()) {
      throw new LaketenderException(
          "a result for %s holds other rows than its task; execute the task again"
              .formatted(job.folder));
    }
    for (DataFragment fragment : fragments) {
      for (FileEntry file : fragment.getFilesList()) {
        WrittenFile written =
            new WrittenFile(job.fragments.file(file), fragment.getPhysicalRows(), List.of());
        DataFiles.check(job.schema, written, context.store());
      }
    }
  }

  @Override
  public String fingerprintSources(RewriteTask task, RewriteContext context) {
    Job job = new Job(task, context);
    return job.fingerprint(job.loadSources());
  }

  @Override
  public String fingerprintOutput(RewriteResult result, RewriteContext context) {
    Job job = new Job(result.task(), context);
    List<StoredFragment> written =
        Payloads.outputOf(result).getFragmentsList().stream().map(job.fragments::load).toList();
    return job.fingerprint(written);
  }

  /**
   * Where a sort has put each row, for the indexes to follow. That is too large for a result, and
   * so is worked out again from the keys.
   */
  static IntUnaryOperator placesOf(FinishedRewrite rewrite, RewriteContext context) {
    RewriteTask task = rewrite.result().task();
    Job job = new Job(task, context);
    Permutation moved = new Permutation(task.liveRows());
    new SortedRewrite(job.request(job.loadSources()), job.order.orElseThrow(), job.context)
        .order(moved);
    if (moved.checksum() != rewrite.output().getOrderChecksum()) {
      throw new LaketenderException(
          "a result for %s has its rows in another order than this release gives them; execute the task again"
              .formatted(job.folder));
    }
    return moved::placeOf;
  }

  private static long rows(List<DataFragment> fragments) {
    return fragments.stream().mapToLong(DataFragment::getPhysicalRows).sum();
  }

  /** One task, unpacked. */
  private static final class Job {
    final RewriteInput input;
    final RewriteContext context;
    final Location folder;
    final SchemaRecord schema;
    final StoredFragments fragments;
    final Optional<RowOrder> order;

    Job(RewriteTask task, RewriteContext lent) {
      input = Payloads.inputOf(task);
      long buffer = input.getIoBufferBytes();
      context =
          AdjustedContext.marking(
              buffer == 0 ? lent : AdjustedContext.within(lent, buffer), input.getFileMark());
      order = Payloads.orderOf(input);
      folder = Location.parse(input.getFolder());
      schema = ManifestSchema.of(folder, input.getSources());
      fragments = new StoredFragments(context.store(), folder, input.getSources());
    }

    String fingerprint(List<StoredFragment> stored) {
      return order.isPresent()
          ? RowDigest.of(TableSchema.of(schema).leaves(), stored, context)
          : DataFiles.fingerprint(schema, stored, context);
    }

    List<StoredFragment> loadSources() {
      List<DataFragment> sources = input.getSources().getFragmentsList();
      return sources.stream().anyMatch(DataFragment::hasDeletionFile)
          ? context.io().map(sources, sources.size(), fragments::load)
          : sources.stream().map(fragments::load).toList();
    }

    Optional<RowLineage> lineage(List<StoredFragment> sources) {
      if (!FeatureFlag.STABLE_ROW_IDS.isSetIn(input.getSources())) {
        return Optional.empty();
      }
      long liveRows = sources.stream().mapToLong(StoredFragment::liveRows).sum();
      RowLineage lineage = new RowLineage(folder, liveRows);
      for (int i = 0; i < sources.size(); i++) {
        lineage.collect(input.getSources().getFragments(i), sources.get(i).deleted());
      }
      return Optional.of(lineage);
    }

    RewriteRequest request(List<StoredFragment> sources) {
      FileVersion version =
          FileVersion.named(input.getFileVersion()).orElseThrow(this::fromLaterRelease);
      RewriteMode mode =
          switch (input.getMode()) {
            case AUTO -> RewriteMode.AUTO;
            case REENCODE -> RewriteMode.REENCODE;
            case TRY_BINARY_COPY -> RewriteMode.TRY_COPY;
            case FORCE_BINARY_COPY -> RewriteMode.FORCE_COPY;
            case UNRECOGNIZED -> throw fromLaterRelease();
          };
      return new RewriteRequest(
          schema,
          sources,
          version,
          mode,
          input.getTargetRows(),
          input.getMaxBytesPerFile(),
          folder.resolve(TableFolder.DATA),
          batching());
    }

    private RewriteRequest.Batching batching() {
      int batchRows = Math.toIntExact(input.getBatchRows());
      return new RewriteRequest.Batching(
          Math.toIntExact(input.getMaxRowsPerGroup()),
          batchRows == 0 ? RewriteRequest.Batching.DEFAULT.decodedRows() : batchRows,
          input.getCopyBatchBytes());
    }

    private LaketenderException fromLaterRelease() {
      return new UnsupportedTableException(
          "the task for " + folder + " was planned by a later release; plan again with this one");
    }
  }
}
