package io.laketender.table.lance;

import io.laketender.testkit.FileFormatContract;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;

class LanceFileFormatTest extends FileFormatContract {
  @Override
  protected TestTable newTable(Path folder) {
    return new LanceTestTable(folder);
  }
}
