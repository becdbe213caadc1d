package io.laketender.table.ducklake.internal.catalog;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.table.Environment;
import io.laketender.core.table.RunMonitor;
import io.laketender.table.ducklake.DuckLakeOptions;
import io.laketender.table.ducklake.internal.jdbc.Access;
import io.laketender.table.ducklake.internal.jdbc.Catalog;
import io.laketender.table.ducklake.internal.jdbc.CatalogAddress;
import io.laketender.table.ducklake.internal.jdbc.Connector;
import io.laketender.table.ducklake.internal.jdbc.Deadlines;
import io.laketender.table.ducklake.internal.jdbc.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** One lake. Every transaction checks the catalog's version and sees its current options. */
public final class Lake {
  private static final int FILES_TO_PROBE = 8;

  private final Connector connector;
  private final Environment environment;
  private final Map<Optional<String>, Catalog> catalogs = new ConcurrentHashMap<>();
  private final Set<List<Optional<String>>> probed = ConcurrentHashMap.newKeySet();

  public Lake(Connector connector, Environment environment) {
    this.connector = connector;
    this.environment = environment;
  }

  public String name() {
    return connector.name();
  }

  /** Another lake, such as a copy of this one, in the same environment. */
  public Lake withCatalog(Connector other) {
    return new Lake(other, environment);
  }

  public ObjectStore store() {
    return environment.store();
  }

  public Path temporaryFolder() {
    return environment.temporaryFolder();
  }

  public RunMonitor monitor() {
    return environment.monitor();
  }

  public Instant now() {
    return environment.clock().instant();
  }

  /** See {@link Connector#keepOpen}. */
  public void keepOpen(boolean keep) {
    connector.keepOpen(keep);
  }

  public <T> T read(Options options, Function<Session, T> work) {
    return catalog(options).run(Access.READ, () -> {}, sql -> work.apply(session(sql, options)));
  }

  /**
   * Commits what {@code work} does; it may be run several times.
   *
   * @throws UnknownOutcomeException if it may have been committed; any other failure means it was
   *     not
   */
  public <T> T write(Options options, Function<Session, T> work) {
    return write(options, () -> {}, work);
  }

  /** The same, with a check that may give up while other clients keep the catalog busy. */
  public <T> T write(Options options, Runnable betweenTries, Function<Session, T> work) {
    return catalog(options)
        .run(Access.WRITE, betweenTries, sql -> work.apply(session(sql, options)));
  }

  /** Tries once a change that no client's commit depends on, and holds none of them up. */
  public void changeAside(Options options, Consumer<Sql> work) {
    catalog(options)
        .run(
            Access.ASIDE,
            () -> {},
            sql -> {
              work.accept(sql);
              return sql;
            });
  }

  /** Like {@link #write}, for work that has no result. */
  public void change(Options options, Consumer<Sql> work) {
    write(
        options,
        session -> {
          work.accept(session.sql());
          return session;
        });
  }

  /**
   * Refuses a data path that depends on the caller, being relative or given as an option, unless
   * the lake's files are there. Files written to the wrong place would be lost to every reader.
   */
  public void requireDataPath(Options options) {
    Optional<String> given = options.get(DuckLakeOptions.DATA_PATH);
    List<Optional<String>> place = List.of(options.get(DuckLakeOptions.METADATA_SCHEMA), given);
    if (probed.contains(place)) {
      return;
    }
    Probe probe = read(options, Lake::probe);
    DataPath.requireOneSpelling(given.orElse(probe.stored()));
    if ((given.isPresent() || DataPath.dependsOnCaller(probe.stored()))
        && !resolves(probe, given.isPresent())) {
      throw new LaketenderException(
          "%s: the data path '%s' leads to %s, where the lake's files are not; give their folder with --data-path"
              .formatted(name(), given.orElse(probe.stored()), probe.root()));
    }
    probed.add(place);
  }

  private record Probe(String stored, Location root, List<Location> files) {}

  private static Probe probe(Session session) {
    Map<Long, LakeTable> tables = LakeTable.byId(LakeTable.all(session.sql()));
    List<Optional<StoredPath>> paths =
        session
            .sql()
            .query(
                "SELECT table_id, path, path_is_relative FROM {data_file} WHERE path_is_relative"
                    + " ORDER BY data_file_id DESC LIMIT "
                    + FILES_TO_PROBE,
                row -> {
                  StoredPath path = StoredPath.of(row, "path");
                  return Optional.ofNullable(tables.get(row.number("table_id")))
                      .map(table -> path.under(table.folder()));
                });
    return new Probe(
        session.settings().dataPath(),
        session.dataPath().root(),
        paths.stream()
            .flatMap(Optional::stream)
            .filter(StoredPath::relative)
            .map(session.dataPath()::resolve)
            .toList());
  }

  private boolean resolves(Probe probe, boolean given) {
    if (!probe.files().isEmpty()) {
      return probe.files().stream().anyMatch(file -> store().stat(file).isPresent());
    }
    // A lake whose rows are all inlined has no file to go by, and perhaps no folder yet.
    Path workingDirectory = Path.of("").toAbsolutePath();
    return given
        || Files.isDirectory(CatalogAddress.localPath(probe.stored()))
        || connector
            .file()
            .filter(file -> !probe.stored().startsWith("~"))
            .filter(file -> workingDirectory.equals(file.normalize().getParent()))
            .isPresent();
  }

  private Catalog catalog(Options options) {
    return catalogs.computeIfAbsent(
        options.get(DuckLakeOptions.METADATA_SCHEMA),
        schema -> new Catalog(connector, schema, Deadlines.USUAL));
  }

  private Session session(Sql sql, Options options) {
    Settings settings = sql.once("settings of " + name(), () -> Settings.load(sql, name()));
    DataPath dataPath =
        options
            .get(DuckLakeOptions.DATA_PATH)
            .map(Location::parse)
            .map(DataPath::new)
            .orElseGet(() -> DataPath.stored(settings.dataPath()));
    return new Session(sql, settings, dataPath, now(), monitor().runId());
  }
}
