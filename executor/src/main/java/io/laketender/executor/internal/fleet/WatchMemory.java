package io.laketender.executor.internal.fleet;

import io.laketender.core.report.BlockedWork;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a watcher keeps from one poll to the next. It holds nothing open. */
public final class WatchMemory {
  final Agenda agenda = new Agenda();

  /** By the location of a target. */
  final Map<String, PollBackoff> backoffs = new HashMap<>();

  /** By the name of a history. */
  final Map<String, Closing> closings = new HashMap<>();

  /** When a history last had its closing turn, and what its cleanup could not do then. */
  record Closing(Instant time, List<BlockedWork> blocked) {}
}
