package io.laketender.testkit;

import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A commit store on the heap. */
public class InMemoryCommitStore implements CommitStore {
  private final Map<Location, NavigableMap<Long, Entry>> tables = new HashMap<>();

  @Override
  public synchronized Optional<Entry> latest(Location table) {
    return Optional.ofNullable(entries(table).lastEntry()).map(Map.Entry::getValue);
  }

  @Override
  public synchronized List<Entry> list(Location table, long firstVersion) {
    return List.copyOf(entries(table).tailMap(firstVersion).values());
  }

  @Override
  public synchronized boolean putIfAbsent(Location table, Entry entry) {
    return entries(table).putIfAbsent(entry.version(), entry) == null;
  }

  @Override
  public synchronized void replace(Location table, Entry entry) {
    entries(table).replace(entry.version(), entry);
  }

  @Override
  public synchronized void remove(Location table, long version) {
    entries(table).remove(version);
  }

  private NavigableMap<Long, Entry> entries(Location table) {
    return tables.computeIfAbsent(table, first -> new TreeMap<>());
  }
}
