package io.laketender.table.ducklake;

import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.TableFormat;
import io.laketender.storage.local.LocalStore;
import io.laketender.testkit.TestTable;
import io.laketender.testsupport.ducklake.CatalogKind;
import java.nio.file.Path;
import java.util.List;

/** A table of an SQLite lake, written and read apart from the adapter, for the contract suites. */
final class LakeTestTable implements TestTable {
  private final Client client;
  private final long table;

  LakeTestTable(Path folder) {
    client = Client.onNewLake(CatalogKind.SQLITE, folder);
    table = client.createTable("events");
  }

  @Override
  public TableFormat format() {
    return new DuckLakeTableFormat();
  }

  @Override
  public ObjectStore store() {
    return new LocalStore(false);
  }

  @Override
  public String target() {
    return client.lake().target();
  }

  @Override
  public String name() {
    return "main.events";
  }

  @Override
  public void append(int rows) {
    client.insertFile(table, rows).commit();
  }

  @Override
  public void deleteRow() {
    client.deleteByFile(table, client.currentFiles(table).get(0), 1).commit();
  }

  @Override
  public List<?> rows() {
    return client.ids(table);
  }

  @Override
  public void close() {
    client.close();
  }
}
