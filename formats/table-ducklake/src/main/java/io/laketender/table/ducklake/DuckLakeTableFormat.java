package io.laketender.table.ducklake;

import io.laketender.core.format.FileFormat;
import io.laketender.core.option.Option;
import io.laketender.core.table.Distributable;
import io.laketender.core.table.Environment;
import io.laketender.core.table.ManifestStore;
import io.laketender.core.table.SharedHistory;
import io.laketender.core.table.TableFormat;
import io.laketender.table.ducklake.internal.LakeStore;
import io.laketender.table.ducklake.internal.catalog.Lake;
import io.laketender.table.ducklake.internal.catalog.TableName;
import io.laketender.table.ducklake.internal.jdbc.CatalogAddress;
import io.laketender.table.ducklake.internal.jdbc.Connector;
import io.laketender.table.ducklake.internal.job.JobCatalog;
import io.laketender.table.ducklake.internal.job.LakeFileFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.sql.DataSource;

/**
 * DuckLakes, at the targets that begin with {@code ducklake:}. {@link DuckLakeModule} registers it,
 * so it is named only for {@link #over}.
 */
public final class DuckLakeTableFormat implements TableFormat, Distributable, SharedHistory {
  private final Claim claim;
  private final Predicate<String> accepted;
  private final Function<String, Connector> connectors;

  /** For targets as typed after DuckDB's {@code ATTACH}. */
  public DuckLakeTableFormat() {
    this(
        Claim.PREFIX,
        CatalogAddress::isLake,
        target -> CatalogAddress.connector(target, System.getenv()));
  }

  private DuckLakeTableFormat(
      Claim claim, Predicate<String> accepted, Function<String, Connector> connectors) {
    this.claim = claim;
    this.accepted = accepted;
    this.connectors = connectors;
  }

  /**
   * The format of the one target {@code ducklake:NAME}, whose catalog is reached through {@code
   * catalog}. A connection is borrowed for one short transaction at a time.
   */
  public static DuckLakeTableFormat over(String name, DataSource catalog) {
    String target = CatalogAddress.PREFIX + name;
    return new DuckLakeTableFormat(
        Claim.OWN_TARGETS, target::equals, same -> new Connector.Borrowed(target, catalog));
  }

  /**
   * Loads and starts what the first call on a target will need, without touching the lake. A
   * program that has just started may run this on another thread while it sets itself up. It does
   * nothing for a target of another format, and throws as {@link #open} would.
   */
  public static void prepare(String target) {
    if (CatalogAddress.isLake(target)) {
      CatalogAddress.connector(target, System.getenv()).prepare();
    }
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
  public Claim claim() {
    return claim;
  }

  @Override
  public List<Option<?>> options() {
    return DuckLakeOptions.ALL;
  }

  @Override
  public List<ManifestStore> open(String target, Environment environment) {
    return List.of(new LakeStore(new Lake(connectors.apply(target), environment)));
  }

  @Override
  public FileFormat workerFileFormat() {
    return new LakeFileFormat(JobCatalog.NONE);
  }

  @Override
  public String bareName(String table) {
    return TableName.parse(table).map(TableName::table).orElse(table);
  }
}
