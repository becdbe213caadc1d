package com.example.tenants;

import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import java.nio.file.Path;
import java.util.OptionalLong;

/** A line for each commit and each deleted object: run, table, version, action, reason, object. */
final class AuditLog implements RunListener {
  private final Journal journal;

  AuditLog(Path file) {
    journal = new Journal(file);
  }

  @Override
  public void onEvent(RunEvent event) {
    if (event instanceof RunEvent.Committed commit) {
      write(event.origin(), "commit\t" + commit.reason() + "\t-");
    } else if (event instanceof RunEvent.Deleted delete) {
      write(event.origin(), "delete\t" + delete.reason() + "\t" + delete.object());
    }
  }

  private void write(RunEvent.Origin origin, String action) {
    OptionalLong version = origin.version();
    journal.append(
        String.join(
            "\t",
            origin.runId(),
            origin.location(),
            version.isPresent() ? Long.toString(version.getAsLong()) : "-",
            action));
  }
}
