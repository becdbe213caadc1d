package io.laketender.table.lance.internal.compaction;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.table.lance.internal.layout.Bitmaps;
import io.laketender.table.lance.internal.layout.ManifestFile;
import io.laketender.table.lance.internal.proto.DataFragment;
import io.laketender.table.lance.internal.proto.FragmentReuse;
import io.laketender.table.lance.internal.proto.IndexSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/** Which index, if any, holds the addresses of a fragment's rows, and would break if they moved. */
final class IndexCoverage {
  private static final String MEM_WAL = "__lance_mem_wal";
  private static final String FRAGMENT_REUSE = "__lance_frag_reuse";

  private final Map<String, RoaringBitmap> fragmentsByIndex = new TreeMap<>();

  IndexCoverage(ManifestFile file) {
    List<IndexSegment> segments =
        file.indexSegments().stream().filter(each -> !each.getName().equals(MEM_WAL)).toList();
    if (segments.stream().allMatch(each -> each.getName().equals(FRAGMENT_REUSE))) {
      return;
    }
    for (IndexSegment segment : segments) {
      fragmentsByIndex
          .computeIfAbsent(segment.getName(), name -> new RoaringBitmap())
          .or(coverage(file.location(), segment));
    }
  }

  /** Why the fragment may not be rewritten, if an index is in the way. */
  Optional<String> obstacleTo(DataFragment fragment) {
    List<String> names = new ArrayList<>();
    fragmentsByIndex.forEach(
        (name, fragments) -> {
          if (fragments.contains((int) fragment.getId())) {
            names.add(name);
          }
        });
    if (names.isEmpty()) {
      return Optional.empty();
    }
    names.remove(FRAGMENT_REUSE);
    return Optional.of(
        names.isEmpty()
            ? "an index has yet to follow their last compaction, and indexes are not remapped"
            : "covered by an index (" + String.join(", ", names) + "), which is not remapped");
  }

  private static RoaringBitmap coverage(Location manifest, IndexSegment segment) {
    if (segment.getFragmentBitmap().isEmpty()) {
      return everyFragment();
    }
    RoaringBitmap covered =
        Bitmaps.decode(manifest, segment.getFragmentBitmap().asReadOnlyByteBuffer());
    if (segment.getName().equals(FRAGMENT_REUSE)) {
      covered.or(awaitingRemap(manifest, segment));
    }
    return covered;
  }

  /** The other indexes reach these fragments through the old ones that their bitmaps still name. */
  private static RoaringBitmap awaitingRemap(Location manifest, IndexSegment segment) {
    FragmentReuse reuse;
    try {
      reuse = FragmentReuse.parseFrom(segment.getDetails().getValue());
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(manifest, "its fragment reuse index cannot be read", e);
    }
    if (!reuse.hasInline()) {
      return everyFragment();
    }
    RoaringBitmap fragments = new RoaringBitmap();
    reuse.getInline().getCompactionsList().stream()
        .flatMap(compaction -> compaction.getGroupsList().stream())
        .flatMap(group -> group.getNewFragmentsList().stream())
        .forEach(fragment -> fragments.add((int) fragment.getId()));
    return fragments;
  }

  private static RoaringBitmap everyFragment() {
    return RoaringBitmap.bitmapOfRange(0, 1L << Integer.SIZE);
  }
}
