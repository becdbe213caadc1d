package io.laketender.executor.internal.event;

import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The events as lines of the library's log. */
final class EventLog implements RunListener {
  private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);

  @Override
  public void onEvent(RunEvent event) {
    RunEvent.Origin origin = event.origin();
    if (event instanceof RunEvent.Committed commit) {
      String version =
          origin.version().isPresent() ? " as version " + origin.version().getAsLong() : "";
      LOG.info(
          "{} {}: committed {}{}", origin.runId(), origin.location(), commit.reason(), version);
    } else if (event instanceof RunEvent.Expired expiry) {
      LOG.info(
          "{} {}: expired {} versions",
          origin.runId(),
          origin.location(),
          expiry.versions().size());
    } else if (event instanceof RunEvent.Deleted delete) {
      LOG.debug(
          "{} {}: deleted {} ({})",
          origin.runId(),
          origin.location(),
          delete.object(),
          delete.reason());
    } else if (event instanceof RunEvent.Failed failed) {
      LOG.debug("{} {}: failed", origin.runId(), origin.location(), failed.failure().cause());
    }
  }
}
