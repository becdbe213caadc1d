package io.laketender.index.lance.internal.remap;

import io.laketender.format.lance.internal.column.Rows;
import io.laketender.format.lance.internal.schema.Leaf;
import io.laketender.format.lance.internal.write.LeafWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Sorted values beside their addresses, and a lookup with the first value, the last value and the
 * nulls of each page of a fixed number of rows.
 */
final class BtreeLayout implements SegmentLayout {
  private static final Pattern FILES = Pattern.compile("(part_\\d+_)?page_(data|lookup)\\.lance");
  private static final String DEFAULT_PAGE_ROWS = "4096";

  private final IndexFileReader data;
  private final IndexFileReader lookup;
  private final Leaf values;
  private final Leaf addresses;
  private final int pageRows;

  BtreeLayout(SegmentFolder folder) {
    folder.requireNames(FILES);
    data = folder.openOnly("page_data.lance").requireOnly(List.of("values", "ids"), 0);
    lookup =
        folder
            .openOnly("page_lookup.lance")
            .requireOnly(List.of("min", "max", "null_count", "page_idx"), 0);
    values = data.column("values");
    addresses = data.addressColumn("ids");
    String batchSize = lookup.metadata("batch_size").orElse(DEFAULT_PAGE_ROWS);
    lookup.require(batchSize.matches("[1-9][0-9]{0,8}"), "the batch size " + batchSize);
    pageRows = Integer.parseInt(batchSize);
    lookup.require(
        lookup.metadata("range_partitioned").orElse("false").equals("false"), "range partitions");
    lookup.require(lookup.rows() == pagesOf(data.rows()), "pages of uneven size");
    String type = values.field().logicalType();
    lookup.require(
        Stream.of("min", "max")
            .allMatch(bound -> lookup.column(bound).field().logicalType().equals(type)),
        "bounds of another type than the values");
    // Values from several pages might not fit the keys of one.
    data.require(!values.shape().isDictionary(), "dictionary values");
  }

  @Override
  public void remap(AddressMap map, SegmentWriter out) {
    RoaringBitmap dropped = new RoaringBitmap();
    PageBounds bounds = new PageBounds(values, pageRows);
    out.rewrite(
        data,
        file -> {
          dropped.or(file.remapOrDrop(addresses, map));
          if (dropped.isEmpty()) {
            file.copyAllBut(addresses);
          } else {
            filterValues(file.column(values), dropped, bounds);
          }
          return new SegmentWriter.Ending(data.rows() - dropped.getCardinality(), List.of());
        });
    if (!dropped.isEmpty()) {
      out.rewrite(lookup, file -> writeLookup(file, bounds));
    }
  }

  private void filterValues(LeafWriter writer, RoaringBitmap dropped, PageBounds bounds) {
    bounds.expect(data.rows() - dropped.getCardinality());
    data.scanWithout(
        values,
        dropped,
        (batch, from, to) -> {
          writer.append(batch, from, to);
          bounds.accept(batch, from, to);
        });
  }

  private SegmentWriter.Ending writeLookup(IndexFileWriter file, PageBounds bounds) {
    int pages = bounds.firsts().count();
    file.column(lookup.column("min")).append(bounds.firsts(), 0, pages);
    file.column(lookup.column("max")).append(bounds.lasts(), 0, pages);
    writeIntegers(file, "null_count", bounds.nullCounts());
    writeIntegers(file, "page_idx", IntStream.range(0, pages).boxed().toList());
    return new SegmentWriter.Ending(pages, List.of());
  }

  private void writeIntegers(IndexFileWriter file, String name, List<Integer> integers) {
    Rows rows = new Rows(lookup.column(name));
    integers.forEach(rows.values()::addInteger);
    rows.addEntries(integers.size());
    file.column(rows.leaf()).append(rows, 0, integers.size());
  }

  private long pagesOf(long rows) {
    return (rows + pageRows - 1) / pageRows;
  }
}
