package io.laketender.table.lance.index;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.UnsupportedTableException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.ExternalFile;
import io.laketender.table.lance.proto.FragmentReuse;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Lance's record of the compactions whose remap was deferred. Readers apply it to every index as
 * they load it, to the coverage and to the row addresses alike.
 */
public final class ReuseIndex {
  public static final String NAME = "__lance_frag_reuse";

  private ReuseIndex() {}

  /** The compactions that an entry records, oldest first. */
  static List<FragmentReuse.Compaction> read(
      ObjectStore store, Location manifest, Location folder, IndexSegment entry) {
    try {
      FragmentReuse details = FragmentReuse.parseFrom(entry.getDetails().getValue());
      FragmentReuse.Content content =
          details.hasExternal()
              ? FragmentReuse.Content.parseFrom(read(store, folder, details.getExternal()))
              : details.getInline();
      if (entry.getIndexVersion() != 0
          || details.hasInline() == details.hasExternal()
          || !isUnderstood(content)) {
        throw new UnsupportedTableException(
            manifest
                + " has a fragment reuse index that this release does not understand; maintain"
                + " the table with Lance");
      }
      return content.getCompactionsList();
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(manifest, "its fragment reuse index cannot be read", e);
    }
  }

  /** Moves coverage on as a reader does: a group that was only partly covered is lost. */
  static void translate(RoaringBitmap coverage, List<FragmentReuse.Group> groups) {
    for (FragmentReuse.Group group : groups) {
      RoaringBitmap old = ids(group.getOldFragmentsList());
      if (!old.isEmpty() && coverage.contains(old)) {
        coverage.or(ids(group.getNewFragmentsList()));
      }
      coverage.andNot(old);
    }
  }

  public static RoaringBitmap ids(List<FragmentReuse.Fragment> fragments) {
    RoaringBitmap ids = new RoaringBitmap();
    fragments.forEach(fragment -> ids.add((int) fragment.getId()));
    return ids;
  }

  private static boolean isUnderstood(FragmentReuse.Content content) {
    return content.getUnknownFields().isEmpty()
        && content.getCompactionsList().stream().allMatch(each -> each.getUnknownFields().isEmpty())
        && content.getCompactionsList().stream()
            .flatMap(each -> each.getGroupsList().stream())
            .allMatch(group -> group.getUnknownFields().isEmpty());
  }

  private static byte[] read(ObjectStore store, Location folder, ExternalFile file) {
    Location location = folder.resolve(file.getPath());
    byte[] whole = store.readAll(location);
    if (file.getOffset() < 0
        || file.getSize() < 0
        || file.getSize() > whole.length - file.getOffset()) {
      throw new DamagedFileException(location, "it is shorter than its manifest says");
    }
    return Arrays.copyOfRange(
        whole, (int) file.getOffset(), (int) (file.getOffset() + file.getSize()));
  }
}
