package com.example.lines;

import static java.time.Clock.systemUTC;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.lines.adapter.LinesFormat;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.TableFormat;
import io.laketender.testkit.InMemoryStore;
import io.laketender.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A table in memory, which the contract suites write and read with the format's own code. */
record LinesTestTable(LinesTable table) implements TestTable {
  LinesTestTable(Path folder) {
    this(new LinesTable(new InMemoryStore(), Location.of(folder.resolve("t.lines")), systemUTC()));
  }

  @Override
  public TableFormat format() {
    return new LinesFormat();
  }

  @Override
  public ObjectStore store() {
    return table.store();
  }

  @Override
  public String target() {
    return table.root().toString();
  }

  @Override
  public String name() {
    return table.root().name();
  }

  @Override
  public void append(int rows) {
    table.append(Stream.generate(() -> UUID.randomUUID().toString()).limit(rows).toList());
  }

  @Override
  public void deleteRow() {
    assertThat(table.tryDelete(0, 0)).isTrue();
  }

  @Override
  public List<String> rows() {
    return table.rows();
  }
}
