package io.laketender.index.lance.internal.remap;

import io.laketender.core.table.Environment;
import io.laketender.table.lance.index.RemapSettings;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.IndexFile;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.roaringbitmap.RoaringBitmap;

/** Writes remapped segments, several at a time. */
final class Remapper {
  private final Environment environment;
  private final RemapSettings settings;
  private final NewFolders folders;

  /**
   * One segment's remap.
   *
   * @param coverage the fragments that it is to cover, all of which exist afterwards
   */
  record Job(IndexSegment segment, RoaringBitmap coverage) {}

  Remapper(Environment environment, RemapSettings settings, NewFolders folders) {
    this.environment = environment;
    this.settings = settings;
    this.folders = folders;
  }

  /**
   * The new entry for each job.
   *
   * @param graveyard the id of a fragment that does not exist and never will
   */
  List<IndexSegment> run(
      TableIndexes indexes, List<Job> jobs, List<MovedGroup> groups, long graveyard) {
    int width = Math.max(1, Math.min(jobs.size(), settings.threads()));
    // The next tasks may already be running, so a remap takes only a part of the memory.
    long share = environment.memoryLimit() / 4;
    RowMoves moves = new RowMoves(groups, settings.mode(), share);
    return environment
        .io()
        .map(
            jobs,
            width,
            job -> run(indexes, job, moves.into(job.coverage(), graveyard), share / width));
  }

  private IndexSegment run(TableIndexes indexes, Job job, AddressMap map, long memory) {
    Segments segments = new Segments(environment, indexes);
    NewFolders.Folder folder = folders.start(indexes);
    SegmentWriter writer =
        new SegmentWriter(environment.store(), folder.location(), memory, this::checkpoint);
    segments.layoutOf(job.segment()).remap(map, writer);
    List<IndexFile> files = writer.finish(segments.folderOf(job.segment()));
    RoaringBitmap coverage = job.coverage().clone();
    map.usedGraveyard().ifPresent(id -> coverage.add((int) id));
    return SegmentEntries.covering(job.segment(), coverage).toBuilder()
        .setUuid(folder.uuid())
        .clearBaseId()
        .clearFiles()
        .addAllFiles(files)
        .build();
  }

  private void checkpoint() {
    settings.checkpoint().run();
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the remap was cancelled");
    }
  }
}
