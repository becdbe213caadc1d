package io.laketender.table.lance.internal.layout;

import io.laketender.table.lance.proto.TextEntry;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Converts between a map and the entries that stand for one in a message. */
public final class TextEntries {
  private TextEntries() {}

  public static SortedMap<String, String> toMap(List<TextEntry> entries) {
    SortedMap<String, String> map = new TreeMap<>();
    entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
    return map;
  }

  public static List<TextEntry> of(Map<String, String> map) {
    return new TreeMap<>(map)
        .entrySet().stream()
            .map(pair -> TextEntry.newBuilder().setKey(pair.getKey()).setValue(pair.getValue()))
            .map(TextEntry.Builder::build)
            .toList();
  }
}
