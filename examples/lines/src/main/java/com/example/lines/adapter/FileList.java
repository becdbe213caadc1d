package com.example.lines.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.example.lines.DataFile;
import io.laketender.core.LaketenderException;
import io.laketender.core.plan.Payload;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import java.util.List;
import java.util.stream.Stream;

/** The payload of a task, which lists its sources, and of a result, which lists its new file. */
record FileList(Location root, List<DataFile> files) {
  private static final String HEADER = "lines files 1";

  static FileList of(Payload payload) {
    List<String> lines = new String(payload.bytes(), UTF_8).lines().toList();
    if (lines.indexOf(HEADER) != 0) {
      throw new LaketenderException("The task is of another format or release; plan again");
    }
    return new FileList(
        Location.parse(lines.get(1)), lines.stream().skip(2).map(DataFile::parse).toList());
  }

  Payload toPayload() {
    String text =
        Stream.concat(Stream.of(HEADER, root.toString()), files.stream().map(DataFile::toLine))
            .collect(joining("\n"));
    return new Payload(text.getBytes(UTF_8));
  }

  /** Reads one file at a time. */
  Stream<String> liveRows(ObjectStore store) {
    return files.stream().flatMap(file -> file.liveRows(store, root).stream());
  }
}
