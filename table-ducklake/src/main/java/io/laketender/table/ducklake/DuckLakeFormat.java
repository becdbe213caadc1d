package io.laketender.table.ducklake;

import io.laketender.core.option.Option;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.TableFormat;
import io.laketender.table.ducklake.internal.LakeStore;
import io.laketender.table.ducklake.internal.catalog.CatalogAddress;
import io.laketender.table.ducklake.internal.catalog.Connector;
import io.laketender.table.ducklake.internal.catalog.Lake;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.sql.DataSource;

/** Opens the targets that begin with {@code ducklake:}. */
public final class DuckLakeFormat implements TableFormat {
  private final Predicate<String> accepted;
  private final Function<String, Connector> connectors;

  /** For targets as typed after DuckDB's {@code ATTACH}. */
  public DuckLakeFormat() {
    this(CatalogAddress::isLake, target -> CatalogAddress.connector(target, System.getenv()));
  }

  private DuckLakeFormat(Predicate<String> accepted, Function<String, Connector> connectors) {
    this.accepted = accepted;
    this.connectors = connectors;
  }

  /**
   * The format of the one target {@code ducklake:NAME}, whose catalog is reached through {@code
   * catalog}. A connection is borrowed for one short transaction at a time.
   */
  public static DuckLakeFormat over(String name, DataSource catalog) {
    String target = CatalogAddress.PREFIX + name;
    return new DuckLakeFormat(target::equals, same -> new Connector.Borrowed(target, catalog));
  }

  @Override
  public String name() {
    return "ducklake";
  }

  @Override
  public boolean accepts(String target) {
    return accepted.test(target);
  }

  @Override
  public List<Option<?>> options() {
    return DuckLakeOptions.OF_STEPS;
  }

  @Override
  public List<ManifestStore> open(String target, Environment environment) {
    return List.of(new LakeStore(new Lake(connectors.apply(target), environment)));
  }
}
