package io.laketender.index.lance.internal.fold;

import io.laketender.core.storage.Location;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.fold.builder.BuildOrder;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Builds one segment on local disk, checks it, and puts its files beside the table's other indexes.
 *
 * @param model the segment whose parameters the new one gets
 * @param vectors the same, if it is of a vector index
 */
record SegmentBuild(
    TableIndexes indexes,
    IndexedColumn column,
    IndexSegment model,
    Optional<VectorModel> vectors,
    Optional<Stemming> stemming,
    BuildOrder order,
    List<DataFragment> fragments) {

  /** The entry to commit. */
  IndexSegment run(Environment environment, BuilderProcess builder, Upload upload)
      throws IOException {
    try (Scratch scratch = Scratch.below(environment.temporaryFolder(), "laketender-index-")) {
      LiveRows live = new LiveRows(indexes.head(), kind());
      LocalTable local =
          new LocalTable(environment, indexes.head(), column, stemming, live, scratch);
      local.copy(fragments);
      local.publish(
          vectors.isPresent()
              ? Optional.of(vectors.get().copyOutline(environment.store(), local.folderOf(model)))
              : Optional.empty());
      builder.build(scratch.folder(), order, textFormat());
      IndexSegment built = local.builtSegment();
      SegmentContents contents =
          new SegmentContents(LocalTable.DISK, local.folderOf(built), kind());
      checkEntry(built);
      checkRows(contents.rows(), live.set());
      if (kind() == IndexKind.FULL_TEXT) {
        TextParameters.requireFollowed(order.parameters(), contents);
      }
      return entryOf(built, environment.clock())
          .addAllFiles(upload.files(contents.files(), local.folderOf(built), built))
          .build();
    }
  }

  private IndexKind kind() {
    return IndexKind.of(model);
  }

  private int textFormat() {
    return kind() == IndexKind.FULL_TEXT
        ? TextParameters.format(model)
        : TextParameters.NEWEST_FORMAT;
  }

  private void checkEntry(IndexSegment built) {
    RoaringBitmap wanted = new RoaringBitmap();
    fragments.forEach(fragment -> wanted.add((int) fragment.getId()));
    Location source = indexes.head().file().location();
    require(
        wanted.equals(Bitmaps.decode(source, built.getFragmentBitmap().asReadOnlyByteBuffer())),
        "it covers other fragments than it was given");
    require(
        IndexKind.of(built) == kind() && built.getFieldsList().equals(model.getFieldsList()),
        "it is of another kind, or on another column");
    require(Recipe.canStayBeside(built, model), "its files have another layout");
  }

  /** Other kinds leave out a row that has no word, label or usable vector. */
  private void checkRows(Roaring64NavigableMap held, Roaring64NavigableMap live) {
    long entries = held.getLongCardinality();
    held.and(live);
    boolean zoned = kind() == IndexKind.ZONE_MAP || kind() == IndexKind.BLOOM_FILTER;
    boolean complete = zoned || kind() == IndexKind.BTREE || kind() == IndexKind.BITMAP;
    require(zoned || entries == held.getLongCardinality(), "it names rows that are not live");
    require(!complete || held.getLongCardinality() == live.getLongCardinality(), "it lacks rows");
  }

  private IndexSegment.Builder entryOf(IndexSegment built, Clock clock) {
    boolean keepsDetails =
        vectors.isPresent()
            || (kind() == IndexKind.FULL_TEXT
                && built.getIndexVersion() == model.getIndexVersion());
    return IndexSegment.newBuilder()
        .setUuid(built.getUuid())
        .setName(model.getName())
        .addAllFields(model.getFieldsList())
        .setDatasetVersion(indexes.head().version())
        .setFragmentBitmap(built.getFragmentBitmap())
        // The model's record what the user chose, some of which the builder does not know.
        .setDetails(keepsDetails ? model.getDetails() : built.getDetails())
        .setIndexVersion(built.getIndexVersion())
        .setCreatedAt(clock.millis());
  }

  private static void require(boolean condition, String finding) {
    if (!condition) {
      throw new Declined("the new segment failed its check: " + finding);
    }
  }
}
