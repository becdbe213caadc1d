package io.laketender.testsupport.stores;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** The stub's one bucket. */
final class GcsBucket {
  static final String NAME = "bucket";
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");

  private record Stored(Map<String, String> resource, ByteBuffer content) {}

  private final NavigableMap<String, Stored> objects = new TreeMap<>();
  private long generation;

  static Response json(int status, Object body) {
    return Response.of(status, JSON.valueToTree(body).toString())
        .with("Content-Type", "application/json; charset=UTF-8");
  }

  synchronized Response insert(JsonNode metadata, byte[] content, Request request) {
    String name = metadata.path("name").asText();
    if (request.parameter("ifGenerationMatch").equals(Optional.of("0"))
        && objects.containsKey(name)) {
      return GcsServer.error(412, "The precondition does not hold.");
    }
    String checksum = crc32c(content);
    if (!metadata.path("crc32c").asText(checksum).equals(checksum)) {
      return GcsServer.error(400, "The checksum does not match.");
    }
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    Map<String, String> resource =
        Map.of(
            "kind",
            "storage#object",
            "bucket",
            NAME,
            "name",
            name,
            "size",
            Integer.toString(content.length),
            "generation",
            Long.toString(++generation),
            "crc32c",
            checksum,
            "timeCreated",
            now,
            "updated",
            now);
    objects.put(name, new Stored(resource, ByteBuffer.wrap(content)));
    return json(200, resource);
  }

  synchronized Response get(String name, Request request) {
    Stored stored = objects.get(name);
    if (stored == null) {
      return GcsServer.error(404, "No such object");
    }
    if (!request.parameter("alt").equals(Optional.of("media"))) {
      return json(200, stored.resource());
    }
    Map<String, String> headers =
        Map.of("x-goog-generation", requireNonNull(stored.resource().get("generation")));
    byte[] content = stored.content().array();
    Matcher range = RANGE.matcher(request.header("range").orElse(""));
    if (!range.matches()) {
      return new Response(200, headers, content);
    }
    int start = Integer.parseInt(range.group(1));
    if (start >= content.length) {
      return GcsServer.error(416, "The range cannot be satisfied.");
    }
    int end =
        range.group(2).isEmpty()
            ? content.length
            : (int) Math.min(content.length - 1, Long.parseLong(range.group(2))) + 1;
    return new Response(206, headers, Arrays.copyOfRange(content, start, end))
        .with("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + content.length);
  }

  synchronized Response delete(String name) {
    return objects.remove(name) == null
        ? GcsServer.error(404, "No such object")
        : Response.of(204, "");
  }

  synchronized Response list(Request request) {
    String prefix = request.parameter("prefix").orElse("");
    boolean delimited = request.parameter("delimiter").isPresent();
    List<String> entries =
        objects.tailMap(request.parameter("pageToken").orElse(prefix)).keySet().stream()
            .takeWhile(name -> name.startsWith(prefix))
            .map(name -> delimited ? upToSlash(name, prefix.length()) : name)
            .distinct()
            .limit(GcsServer.PAGE_SIZE + 1L)
            .toList();
    List<String> page = entries.subList(0, Math.min(entries.size(), GcsServer.PAGE_SIZE));
    Map<String, Object> reply = new HashMap<>();
    reply.put(
        "items",
        page.stream().map(objects::get).filter(Objects::nonNull).map(Stored::resource).toList());
    reply.put(
        "prefixes",
        page.stream()
            .filter(name -> delimited && name.indexOf('/', prefix.length()) >= 0)
            .toList());
    if (entries.size() > page.size()) {
      reply.put("nextPageToken", entries.get(page.size()));
    }
    return json(200, reply);
  }

  private static String upToSlash(String name, int from) {
    int slash = name.indexOf('/', from);
    return slash < 0 ? name : name.substring(0, slash + 1);
  }

  private static String crc32c(byte[] content) {
    CRC32C checksum = new CRC32C();
    checksum.update(content);
    return Base64.getEncoder()
        .encodeToString(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
  }
}
