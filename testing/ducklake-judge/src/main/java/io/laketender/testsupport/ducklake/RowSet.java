package io.laketender.testsupport.ducklake;

import java.util.List;

/**
 * A bag of rows, by its digest.
 *
 * @param md5 of the sorted lines, a line being a row's values as text
 * @param lines the sorted lines with {@code |} between values, to make a failed assertion readable;
 *     empty if there are more than 100
 */
public record RowSet(List<String> columns, long count, String md5, List<String> lines) {
  /** What a read gives when one of its files is missing. */
  public static final RowSet UNREADABLE = new RowSet(List.of(), -1, "a file is missing", List.of());

  static final int MOST_LINES = 100;

  public RowSet {
    columns = List.copyOf(columns);
    lines = count > MOST_LINES ? List.of() : lines.stream().sorted().toList();
  }
}
