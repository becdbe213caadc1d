package io.laketender.table.ducklake.internal.job;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.laketender.core.LaketenderException;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Jobs and their outputs as JSON. The names of the records' components are the stored format, so
 * renaming one needs a new version here. One that is added must be optional.
 */
public final class Payloads {
  private static final int VERSION = 1;

  private record Task(int version, Job work) {}

  private record Result(int version, Job.Output output) {}

  /** Slow to set up, and a run within one process never needs it. */
  private static final class Json {
    /** The row ids of a large flush may be longer than Jackson allows by default. */
    private static final StreamReadConstraints ANY_LENGTH =
        StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();

    static final ObjectMapper MAPPER =
        JsonMapper.builder(JsonFactory.builder().streamReadConstraints(ANY_LENGTH).build())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .build();
  }

  private Payloads() {}

  public static Payload write(Job job) {
    return Payload.of(new Task(VERSION, job), Payloads::serialize);
  }

  public static Payload write(Job.Output output) {
    return Payload.of(new Result(VERSION, output), Payloads::serialize);
  }

  public static Job job(RewriteTask task) {
    return read(task, task.payload(), Task.class).work();
  }

  public static Job.Output output(RewriteResult result) {
    return read(result.task(), result.payload(), Result.class).output();
  }

  private static byte[] serialize(Record value) {
    try {
      return Json.MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T read(RewriteTask task, Payload payload, Class<T> type) {
    return payload.value(type).orElseGet(() -> parse(task, payload.bytes(), type));
  }

  private static <T> T parse(RewriteTask task, byte[] bytes, Class<T> type) {
    try {
      requireKnownVersion(task, bytes);
      return Json.MAPPER.readValue(bytes, type);
    } catch (IOException e) {
      throw new LaketenderException(
          task.table() + ": the task is damaged or is not a DuckLake's; plan again", e);
    }
  }

  private static void requireKnownVersion(RewriteTask task, byte[] bytes) throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(bytes)) {
      parser.nextToken();
      if (!"version".equals(parser.nextFieldName())) {
        throw new IOException("no version comes first");
      }
      int version = parser.nextIntValue(0);
      if (version != VERSION) {
        throw new LaketenderException(
            "%s: the task has version %d, from a newer Laketender; upgrade, or plan again"
                .formatted(task.table(), version));
      }
    }
  }
}
