package io.laketender.table.lance;

import io.laketender.testkit.ManifestStoreContract;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;

class LanceManifestStoreTest extends ManifestStoreContract {
  @Override
  protected TestTable newTable(Path folder) {
    return new LanceTestTable(folder);
  }
}
