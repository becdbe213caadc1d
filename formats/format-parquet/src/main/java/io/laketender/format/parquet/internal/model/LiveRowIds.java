package io.laketender.format.parquet.internal.model;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Where a flushed file has each row that had not ended, so that a commit can delete those that have
 * ended since.
 *
 * @param deflated for each position, the step from the previous id, compressed and in Base64
 */
public record LiveRowIds(String deflated) {
  /** Stands for an ended row. No row has this id. */
  private static final long ENDED = -1;

  /** Collects a file's rows in order. */
  public static final class Builder {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream steps =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)));
    private long previous;

    public void add(long rowId, boolean live) {
      long id = live ? rowId : ENDED;
      try {
        steps.writeLong(id - previous);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      previous = id;
    }

    public LiveRowIds build() {
      try {
        steps.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return new LiveRowIds(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }
  }

  /** The deletions that end those of the given rows that a file of so many rows has. */
  public List<Deletion> locate(long rowCount, Map<Long, Long> endSnapshotByRowId) {
    List<Deletion> deletions = new ArrayList<>();
    InputStream bytes = new ByteArrayInputStream(Base64.getDecoder().decode(deflated));
    try (var steps = new DataInputStream(new BufferedInputStream(new InflaterInputStream(bytes)))) {
      long id = 0;
      for (long position = 0; position < rowCount; position++) {
        id += steps.readLong();
        if (endSnapshotByRowId.containsKey(id)) {
          deletions.add(new Deletion(position, endSnapshotByRowId.get(id)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return deletions;
  }
}
