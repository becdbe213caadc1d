package io.laketender.index.lance.internal.remap;

import io.laketender.core.table.Environment;
import io.laketender.table.lance.index.ReuseIndex;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableIndexes;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Writes the entry of the fragment reuse index. */
final class ReuseEntry {
  private static final String DETAILS_TYPE = "/lance.table.FragmentReuseIndexDetails";
  private static final String DETAILS_FILE = "details.binpb";
  private static final int MAX_INLINE_BYTES = 204_800;

  private ReuseEntry() {}

  /** The entry with one more compaction than this version's has. */
  static IndexSegment extend(
      TableIndexes indexes, List<MovedGroup> groups, Environment environment, NewFolders folders) {
    long version = indexes.version().number();
    FragmentReuse.Content content =
        FragmentReuse.Content.newBuilder()
            .addAllCompactions(indexes.deferred())
            .addCompactions(
                FragmentReuse.Compaction.newBuilder()
                    .setDatasetVersion(version)
                    .addAllGroups(groups.stream().map(MovedGroup::toRecord).toList()))
            .build();
    RoaringBitmap newFragments = new RoaringBitmap();
    content.getCompactionsList().stream()
        .flatMap(compaction -> compaction.getGroupsList().stream())
        .forEach(group -> newFragments.or(ReuseIndex.ids(group.getNewFragmentsList())));
    IndexSegment.Builder entry =
        IndexSegment.newBuilder()
            .setName(ReuseIndex.NAME)
            .setDatasetVersion(version)
            .setIndexVersion(0)
            .setCreatedAt(environment.clock().millis());
    FragmentReuse.Builder details = FragmentReuse.newBuilder();
    if (content.getSerializedSize() <= MAX_INLINE_BYTES) {
      entry.setUuid(SegmentEntries.freshUuid());
      details.setInline(content);
    } else {
      NewFolders.Folder folder = folders.start(indexes);
      environment
          .store()
          .putIfAbsent(folder.location().resolve(DETAILS_FILE), content.toByteArray());
      entry.setUuid(folder.uuid());
      details.getExternalBuilder().setPath(DETAILS_FILE).setSize(content.getSerializedSize());
    }
    entry.getDetailsBuilder().setTypeUrl(DETAILS_TYPE).setValue(details.build().toByteString());
    return SegmentEntries.covering(entry.build(), newFragments);
  }
}
