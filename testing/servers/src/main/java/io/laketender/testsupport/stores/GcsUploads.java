package io.laketender.testsupport.stores;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The stub's multipart and resumable uploads. */
final class GcsUploads {
  private static final int CHUNK_QUANTUM = 256 << 10;
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (?:(\\d+)-\\d+|\\*)/(\\d+|\\*)");

  private record Session(Request start, ByteArrayOutputStream content) {}

  private final GcsBucket bucket;
  private final Map<String, Session> open = new HashMap<>();
  private final Map<String, Response> finished = new HashMap<>();

  GcsUploads(GcsBucket bucket) {
    this.bucket = bucket;
  }

  synchronized Response start(Request request, String endpoint) {
    if (request.parameter("uploadType").equals(Optional.of("multipart"))) {
      List<byte[]> parts = Multipart.bodies(request);
      return bucket.insert(parse(parts.get(0)), parts.get(1), request);
    }
    String id = UUID.randomUUID().toString();
    open.put(id, new Session(request, new ByteArrayOutputStream()));
    return Response.of(200, "")
        .with("Location", endpoint + request.path() + "?uploadType=resumable&upload_id=" + id);
  }

  synchronized Response receiveChunk(Request request) {
    String id = request.parameter("upload_id").orElseThrow();
    Session session = open.get(id);
    if (session == null) {
      return finished.getOrDefault(id, GcsServer.error(404, "No such upload"));
    }
    Matcher range = CONTENT_RANGE.matcher(request.header("content-range").orElse(""));
    ByteArrayOutputStream content = session.content();
    if (!range.matches()) {
      return GcsServer.error(400, "Content-Range is malformed.");
    }
    boolean last = !range.group(2).equals("*");
    int start = range.group(1) == null ? content.size() : Integer.parseInt(range.group(1));
    if (start > content.size() || (!last && request.body().length % CHUNK_QUANTUM != 0)) {
      return GcsServer.error(400, "The chunk leaves a gap or is not a multiple of 256 KiB.");
    }
    // Bytes that were persisted before are ignored.
    int known = Math.min(content.size() - start, request.body().length);
    content.write(request.body(), known, request.body().length - known);
    if (last && content.size() == Integer.parseInt(range.group(2))) {
      Response result =
          bucket.insert(parse(session.start().body()), content.toByteArray(), session.start());
      open.remove(id);
      finished.put(id, result);
      return result;
    }
    Response incomplete = Response.of(308, "");
    return content.size() == 0
        ? incomplete
        : incomplete.with("Range", "bytes=0-" + (content.size() - 1));
  }

  private static JsonNode parse(byte[] metadata) {
    try {
      return GcsBucket.JSON.readTree(metadata);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
