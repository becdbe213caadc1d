package io.laketender.table.lance.internal.compaction;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.format.RunMarks;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.KeyRange;
import io.laketender.core.plan.Ordering;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.format.lance.internal.schema.TableSchema;
import io.laketender.format.lance.internal.sort.KeyColumn;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.RewriteInput;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/** The order that a version's rows are to have, and how far they have it. */
public final class TableOrder {
  private final Environment environment;
  private final TableHead head;
  private final RowOrder order;
  private final List<KeyColumn> keys;
  private final RunMarks marks;

  /** Throws an {@link InvalidOptionException} if the table cannot have this order. */
  TableOrder(Environment environment, TableHead head, RowOrder order) {
    this.environment = environment;
    this.head = head;
    this.order = order;
    this.keys = keysOf(head, order);
    // By field id, so that a renamed column keeps its order.
    this.marks =
        new RunMarks(
            keys.stream()
                .map(
                    column ->
                        new RowOrder.Key(
                                Integer.toString(column.leaf().field().id()),
                                column.key().descending(),
                                column.key().nullsFirst())
                            .toString())
                .collect(
                    Collectors.joining(",", order.clustered() ? "clustered " : "sorted ", "")));
  }

  /** Throws an {@link InvalidOptionException} that names a key which is unknown or has no order. */
  public static List<KeyColumn> keysOf(TableHead head, RowOrder order) {
    TableFolder table = head.listing().table();
    return order.keys().isEmpty()
        ? List.of()
        : KeyColumn.of(
            table.toString(),
            TableSchema.of(ManifestSchema.of(table.location(), head.manifest())),
            order);
  }

  Ordering ordering(long maxBytes) {
    List<DataFragment> fragments = head.manifest().getFragmentsList();
    Map<Long, String> runs = new HashMap<>();
    fragments.forEach(
        fragment ->
            marks.in(fileOfKeys(fragment)).ifPresent(run -> runs.put(fragment.getId(), run)));
    // Each run has a curve of its own, and a single run needs no comparing.
    boolean needsRanges =
        !order.clustered()
            && (runs.size() < fragments.size() || Set.copyOf(runs.values()).size() > 1);
    return new Ordering(
        runs,
        needsRanges ? ranges(keys.get(0), true, runs.keySet()) : Map.of(),
        keys.size() > 1,
        false,
        maxBytes);
  }

  Map<String, Map<Long, KeyRange>> keyRanges() {
    Map<String, Map<Long, KeyRange>> ranges = new LinkedHashMap<>();
    keys.forEach(column -> ranges.put(column.key().column(), ranges(column, false, Set.of())));
    return ranges;
  }

  void describe(List<DataFragment> sources, RewriteInput.Builder input) {
    List<String> names =
        sources.stream()
            .map(
                source ->
                    fileOfKeys(source).isEmpty()
                        ? "fragment " + source.getId() + " at " + head.version()
                        : fileOfKeys(source))
            .toList();
    input
        .setOrderKeys(order.keyText())
        .setClustered(order.clustered())
        .setFileMark(marks.forRewriteOf(names));
  }

  /** The one file that has all keys as they are now, or nothing. */
  private String fileOfKeys(DataFragment fragment) {
    return fragment.getFilesList().stream()
        .filter(
            file ->
                fragment.getOverlaysCount() == 0
                    && keys.stream()
                        .allMatch(
                            column -> file.getFieldsList().contains(column.leaf().field().id())))
        .map(FileEntry::getPath)
        .findFirst()
        .orElse("");
  }

  private Map<Long, KeyRange> ranges(KeyColumn column, boolean withNulls, Set<Long> sorted) {
    ObjectStore store = environment.store();
    StoredFragments stored =
        new StoredFragments(store, head.listing().table().location(), head.manifest());
    Map<Long, KeyRange.Bounds<byte[]>> bounds = new ConcurrentHashMap<>();
    List<Runnable> reads =
        head.manifest().getFragmentsList().stream()
            .<Runnable>map(
                fragment ->
                    () ->
                        column
                            .bounds(
                                stored.describe(fragment, new RoaringBitmap()),
                                store,
                                withNulls,
                                sorted.contains(fragment.getId()))
                            .ifPresent(found -> bounds.put(fragment.getId(), found)))
            .toList();
    environment.io().run(reads, store.parallelism());
    return KeyRange.rank(bounds, Arrays::compareUnsigned);
  }
}
