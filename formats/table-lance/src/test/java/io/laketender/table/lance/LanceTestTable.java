package io.laketender.table.lance;

import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.TableFormat;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.TestTable;
import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;

/** A table that real Lance writes and reads, for the contract suites. */
final class LanceTestTable implements TestTable {
  private final Path path;
  private LanceJudge lance;
  private int nextId;

  LanceTestTable(Path folder) {
    path = folder.resolve(name() + ".lance");
  }

  @Override
  public TableFormat format() {
    return new LanceTableFormat();
  }

  @Override
  public ObjectStore store() {
    return new LocalStore(false);
  }

  @Override
  public String target() {
    return path.toString();
  }

  @Override
  public String name() {
    return "events";
  }

  @Override
  public void append(int rows) {
    lance =
        lance == null
            ? Tables.withFragments(path, rows)
            : lance.append(Batches.sample(nextId, rows));
    nextId += rows;
  }

  @Override
  public void deleteRow() {
    lance.delete("id = 0");
  }

  @Override
  public List<?> rows() {
    return lance.scan();
  }
}
