package com.example.lines;

import io.laketender.testkit.ManifestStoreContract;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;

class LinesManifestStoreTest extends ManifestStoreContract {
  @Override
  protected TestTable newTable(Path folder) {
    return new LinesTestTable(folder);
  }
}
