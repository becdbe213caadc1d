package io.laketender.table.lance.internal.layout;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What some consecutive manifests name. Each repeats nearly all the fragments of the one before, so
 * a fragment is parsed once and then only compared, and is kept once with the span of manifests
 * that hold it. Time follows the manifests' bytes, and memory the number of distinct fragments.
 */
final class ManifestRange {
  private static final int ID_TAG = DataFragment.ID_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_VARINT;

  private final List<ManifestSummary> manifests = new ArrayList<>();
  private final List<Span> spans = new ArrayList<>();
  private List<Span> previous = List.of();
  private List<Span> current = new ArrayList<>();
  private int cursor;
  private int checkedSpans;

  private ManifestRange() {}

  /** Reads the files in order, leaving out any that has vanished since it was listed. */
  static ManifestRange scan(ObjectStore store, List<ObjectInfo> files) {
    ManifestRange range = new ManifestRange();
    byte[] buffer = new byte[files.stream().mapToInt(ManifestCodec::checkedSize).max().orElse(0)];
    for (ObjectInfo file : files) {
      Listings.unlessMissing(() -> ManifestCodec.skim(store, file, buffer, range::visit))
          .ifPresent(head -> range.finish(file, head));
    }
    return range;
  }

  List<ManifestSummary> manifests() {
    return manifests;
  }

  /** Visits each fragment of the chosen manifests once, with the first of them that holds it. */
  void forEachFragment(
      Predicate<ManifestSummary> chosen, BiConsumer<ManifestSummary, DataFragment> visitor) {
    int[] nextChosen = new int[manifests.size() + 1];
    nextChosen[manifests.size()] = manifests.size();
    for (int i = manifests.size() - 1; i >= 0; i--) {
      nextChosen[i] = chosen.test(manifests.get(i)) ? i : nextChosen[i + 1];
    }
    for (Span span : spans) {
      if (nextChosen[span.first] <= span.last) {
        visitor.accept(manifests.get(nextChosen[span.first]), span.fragment);
      }
    }
  }

  private void visit(byte[] bytes, int offset, int length) throws IOException {
    Span span = takeIfSame(bytes, offset, length);
    if (span == null) {
      // Fragments are sorted by id, so those before this id have left the table.
      CodedInputStream input = CodedInputStream.newInstance(bytes, offset, length);
      long id = input.readTag() == ID_TAG ? input.readUInt64() : 0;
      while (cursor < previous.size() && previous.get(cursor).fragment.getId() < id) {
        cursor++;
      }
      span = takeIfSame(bytes, offset, length);
    }
    if (span == null) {
      span = new Span(Arrays.copyOfRange(bytes, offset, offset + length), manifests.size());
      spans.add(span);
    }
    span.last = manifests.size();
    current.add(span);
  }

  private @Nullable Span takeIfSame(byte[] bytes, int offset, int length) {
    if (cursor == previous.size()) {
      return null;
    }
    byte[] known = previous.get(cursor).bytes;
    return Arrays.equals(known, 0, known.length, bytes, offset, offset + length)
        ? previous.get(cursor++)
        : null;
  }

  private void finish(ObjectInfo file, ManifestFile head) {
    List<IndexSegment> indexes = head.indexSegments();
    Manifest layout = layoutOf(head.manifest());
    if (!manifests.isEmpty()) {
      // These seldom change, so one copy serves many versions.
      ManifestSummary last = manifests.get(manifests.size() - 1);
      layout = last.layout().equals(layout) ? last.layout() : layout;
      indexes = last.indexes().equals(indexes) ? last.indexes() : indexes;
    }
    // Lance began to record the time in 0.4.
    Instant committed = head.manifest().hasTimestamp() ? head.committed() : file.modified();
    manifests.add(
        new ManifestSummary(
            file,
            head.version(),
            committed,
            head.manifest().getTransactionFile(),
            layout,
            indexes));
    for (; checkedSpans < spans.size(); checkedSpans++) {
      KnownFeatures.require(file.location(), spans.get(checkedSpans).fragment);
    }
    previous = current;
    current = new ArrayList<>(previous.size() + 1);
    cursor = 0;
  }

  private static Manifest layoutOf(Manifest manifest) {
    Manifest.Builder layout =
        Manifest.newBuilder()
            .addAllFields(manifest.getFieldsList())
            .addAllBasePaths(manifest.getBasePathsList());
    return (manifest.hasWriter() ? layout.setWriter(manifest.getWriter()) : layout).build();
  }

  private static final class Span {
    final byte[] bytes;
    final DataFragment fragment;
    final int first;
    int last;

    Span(byte[] bytes, int first) throws IOException {
      this.bytes = bytes;
      this.fragment = DataFragment.parseFrom(bytes);
      this.first = first;
    }
  }
}
