package io.laketender.index.lance.internal;

import static org.assertj.core.api.Assumptions.assumeThat;

import io.laketender.core.option.Options;
import io.laketender.table.lance.IndexBuilderKind;
import io.laketender.table.lance.LanceOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The options that build with the LanceDB of the tests. Without one, the test is skipped. */
public final class NodeBuilder {
  private NodeBuilder() {}

  /** Leaves in the folder a wrapper that tells Node.js where the packages are. */
  public static Options options(Path folder) {
    String modules =
        System.getProperty("lancedb.node.modules", System.getenv("LANCEDB_NODE_MODULES"));
    assumeThat(modules).as("LANCEDB_NODE_MODULES").isNotBlank();
    String quoted = Path.of(modules).toAbsolutePath().toString().replace("'", "'\\''");
    return running(folder, "NODE_PATH='" + quoted + "' exec node \"$@\"");
  }

  /** With a shell command in the place of Node.js. */
  public static Options running(Path folder, String command) {
    try {
      Path wrapper = Files.createTempFile(folder, "node", ".sh");
      Files.writeString(wrapper, "#!/bin/sh\n" + command + "\n");
      Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));
      return Options.none()
          .with(LanceOptions.INDEX_BUILDER, IndexBuilderKind.NODE)
          .with(LanceOptions.INDEX_INTERPRETER, wrapper.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
