package io.laketender.storage.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.Laketender;
import io.laketender.core.Maintenance;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Options;
import io.laketender.core.report.OptimizationReport;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.testsupport.stores.TestServer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server, and a Laketender that found its adapter on the class path. */
record Site(TestServer server, Laketender tender) implements AutoCloseable {
  static final Options KEEP_NO_HISTORY = Options.none().withText(CommonOptions.OLDER_THAN, "0");

  Site(TestServer server) {
    this(server, Laketender.builder().storageOptions(server.storageOptions()).build());
  }

  /** A folder of its own for one test, with a name that has to be escaped on the wire. */
  Location newFolder() {
    return server.root().resolve("é " + UUID.randomUUID());
  }

  /** Copies every file, in either direction between local disk and the server. */
  void copy(Location from, Location to) {
    ObjectStore store = tender.store();
    for (String file : files(from)) {
      try (ObjectWriter writer = store.create(to.resolve(file))) {
        writer.write(ByteBuffer.wrap(store.readAll(from.resolve(file))));
        writer.finish();
      }
    }
  }

  List<String> files(Location folder) {
    try (Stream<ObjectInfo> objects = tender.store().list(folder)) {
      return objects.map(object -> object.location().relativeTo(folder)).sorted().toList();
    }
  }

  /** How many files each folder holds, which is comparable where names are random. */
  Map<Location, Long> census(Location folder) {
    Location root = Location.parse("/");
    return files(folder).stream()
        .collect(Collectors.groupingBy(file -> root.resolve(file).parent(), Collectors.counting()));
  }

  OptimizationReport optimize(Object target, Options options) {
    try (Maintenance opened = tender.open(target.toString())) {
      OptimizationReport report = opened.optimize(options);
      assertThat(report.compaction().failures()).isEmpty();
      assertThat(report.cleanup().failures()).isEmpty();
      assertThat(opened.verify(Options.none().with(CommonOptions.FULL, true)).failures()).isEmpty();
      return report;
    }
  }

  @Override
  public void close() {
    tender.close();
    server.close();
  }
}
