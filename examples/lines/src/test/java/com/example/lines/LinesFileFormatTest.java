package com.example.lines;

import io.laketender.testkit.FileFormatContract;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;

class LinesFileFormatTest extends FileFormatContract {
  @Override
  protected TestTable newTable(Path folder) {
    return new LinesTestTable(folder);
  }
}
