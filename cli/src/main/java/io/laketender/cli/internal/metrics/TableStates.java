package io.laketender.cli.internal.metrics;

import io.laketender.cli.internal.console.TableId;
import io.laketender.core.report.WatchReport;
import io.laketender.core.report.WatchReport.State;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What is known of each watched table, by its {@link TableId}. It changes while a poll runs. */
final class TableStates {
  private final Map<String, WatchReport.Table> tables = new HashMap<>();
  private final Map<String, Instant> lastSuccess = new HashMap<>();
  private final Map<String, Subject> failing = new TreeMap<>();
  private final Map<String, Subject> failedInThisPoll = new HashMap<>();

  /** A table, or with its location for a name, a whole lake or target. */
  record Subject(String location, String name) {
    static Subject of(WatchReport.Table table) {
      return new Subject(table.location(), table.name());
    }

    String id() {
      return TableId.of(location, name);
    }
  }

  synchronized void failed(Subject subject) {
    failing.put(subject.id(), subject);
    failedInThisPoll.put(subject.id(), subject);
  }

  synchronized void polled(WatchReport.Table table, Instant now) {
    String id = Subject.of(table).id();
    tables.put(id, table);
    if (table.state() != State.FAILING
        && !failedInThisPoll.containsKey(id)
        && !failedInThisPoll.containsKey(table.location())) {
      lastSuccess.put(id, now);
      failing.remove(id);
    }
  }

  /** Forgets the tables that are gone, and the failures that are over. */
  synchronized void ended(WatchReport poll) {
    tables.clear();
    failing.clear();
    for (WatchReport.Table table : poll.tables()) {
      Subject subject = Subject.of(table);
      tables.put(subject.id(), table);
      if (table.state() == State.FAILING) {
        failing.put(subject.id(), subject);
      }
    }
    failing.putAll(failedInThisPoll);
    failedInThisPoll.clear();
    lastSuccess.keySet().retainAll(tables.keySet());
  }

  synchronized List<WatchReport.Table> tables() {
    return List.copyOf(tables.values());
  }

  synchronized Optional<Instant> lastSuccess(WatchReport.Table table) {
    return Optional.ofNullable(lastSuccess.get(Subject.of(table).id()));
  }

  /** What failed at its last try, in the order of the ids. */
  synchronized List<Subject> failing() {
    return List.copyOf(failing.values());
  }
}
