package io.laketender.storage.acceptance;

import io.laketender.testsupport.stores.HdfsServer;
import io.laketender.testsupport.stores.TestServer;
import java.nio.file.Path;

class TablesOnHdfsTest extends TablesOnStore {
  @Override
  TestServer startServer(Path state) {
    return HdfsServer.start(state);
  }
}
