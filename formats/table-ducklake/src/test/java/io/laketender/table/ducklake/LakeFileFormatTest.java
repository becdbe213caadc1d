package io.laketender.table.ducklake;

import io.laketender.testkit.FileFormatContract;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;

class LakeFileFormatTest extends FileFormatContract {
  @Override
  protected TestTable newTable(Path folder) {
    return new LakeTestTable(folder);
  }
}
