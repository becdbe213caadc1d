package io.laketender.table.ducklake;

import io.laketender.testkit.ManifestStoreContract;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;

class LakeManifestStoreTest extends ManifestStoreContract {
  @Override
  protected TestTable newTable(Path folder) {
    return new LakeTestTable(folder);
  }
}
