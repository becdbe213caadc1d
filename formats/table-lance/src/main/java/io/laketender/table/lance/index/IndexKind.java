package io.laketender.table.lance.index;

import io.laketender.table.lance.proto.IndexSegment;
import java.util.Locale;
import java.util.stream.Stream;

/** The families of index that Lance has, told apart by the type of an entry's details. */
public enum IndexKind {
  BTREE("btree"),
  BITMAP("bitmap"),
  LABEL_LIST("labellist"),
  NGRAM("ngram"),
  FULL_TEXT("inverted"),
  /** Any of the IVF kinds; only its files say for certain which. */
  VECTOR("vector"),
  ZONE_MAP("zonemap"),
  BLOOM_FILTER("bloomfilter"),
  FM("fm"),
  RTREE("rtree"),
  JSON("json"),
  UNKNOWN("");

  private final String detailsSuffix;

  IndexKind(String detailsName) {
    this.detailsSuffix = "." + detailsName + "indexdetails";
  }

  public static IndexKind of(IndexSegment segment) {
    String type = segment.getDetails().getTypeUrl().toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(kind -> type.contains("/lance.") && type.endsWith(kind.detailsSuffix))
        .findFirst()
        .orElse(UNKNOWN);
  }

  /** The name in reports. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
