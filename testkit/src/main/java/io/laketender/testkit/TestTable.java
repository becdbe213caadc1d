package io.laketender.testkit;

import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.TableFormat;
import java.util.List;

/**
 * One table of a format, with that format's own writer and reader, for {@link
 * ManifestStoreContract} and {@link FileFormatContract}. It starts without rows. Nothing here
 * should go through the adapter under test.
 */
public interface TestTable extends AutoCloseable {
  /** The adapter under test. */
  TableFormat format();

  /**
   * The store that holds the table's files, for every scheme that its locations have. An {@link
   * InMemoryStore} will do, if the format's writer can use one and each call returns the same.
   */
  ObjectStore store();

  /** What {@link TableFormat#open} takes. It is asked only once the table has rows. */
  String target();

  /** The table's name, as {@link ManifestStore#tables} gives it. */
  String name();

  /** Commits one version that adds one fragment of this many rows, each unlike any other. */
  void append(int rows);

  /** Commits one version that deletes one row of the oldest fragment. It is called once at most. */
  void deleteRow();

  /** The rows of the latest version, in any order, as values with {@code equals}. */
  List<?> rows();

  @Override
  default void close() {}
}
