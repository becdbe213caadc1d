package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * A stub of the Cloud Storage JSON API: what the adapter asks of it and no more. It shows that the
 * adapter's requests are right, not how the service behaves.
 */
public final class GcsServer implements TestServer {
  public static final String TOKEN = "test-access-token";

  /** The most entries in one page of a listing. */
  public static final int PAGE_SIZE = 120;

  private static final Pattern AUTHORIZATION = Pattern.compile("(?im)^authorization: (.+)$");
  private static final Pattern ROUTE =
      Pattern.compile("(/upload|/download)?/storage/v1/b/([^/]+)/o(?:/(.+))?");

  private final GcsBucket bucket = new GcsBucket();
  private final GcsUploads uploads = new GcsUploads(bucket);
  private final Map<String, Integer> refusedDeletes = new ConcurrentHashMap<>();
  private final HttpFront front = new HttpFront(this::serve);

  private GcsServer() {}

  public static GcsServer start() {
    return new GcsServer();
  }

  public static Response error(int status, String message) {
    return GcsBucket.json(status, Map.of("error", Map.of("code", status, "message", message)));
  }

  public HttpFront front() {
    return front;
  }

  /** Answers deletes of one object with {@code status}, until the result is closed. */
  public AutoCloseable refuseDeleting(Location location, int status) {
    refusedDeletes.put(location.path(), status);
    return () -> refusedDeletes.remove(location.path());
  }

  @Override
  public Location root() {
    return new Location("gs", GcsBucket.NAME, "");
  }

  @Override
  public Map<String, String> storageOptions() {
    return Map.of("google_base_url", front.endpoint(), "google_storage_token", TOKEN);
  }

  @Override
  public void close() {
    front.close();
  }

  private Response serve(Request sent) {
    Request request = unzip(sent);
    if (request.parameter("upload_id").isPresent()) {
      return uploads.receiveChunk(request);
    }
    if (request.path().equals("/batch/storage/v1")) {
      return batch(request);
    }
    return route(request);
  }

  private Response route(Request request) {
    if (!request.header("authorization").equals(Optional.of("Bearer " + TOKEN))) {
      return error(401, "Invalid Credentials");
    }

    Matcher route = ROUTE.matcher(request.path());
    if (!route.matches()) {
      return error(400, "The stub does not serve " + request.path());
    }
    if (!route.group(2).equals(GcsBucket.NAME)) {
      return error(404, "The specified bucket does not exist.");
    }
    if ("/upload".equals(route.group(1))) {
      return uploads.start(request, front.endpoint());
    }
    if (route.group(3) == null) {
      return bucket.list(request);
    }
    String name = URLDecoder.decode(route.group(3).replace("+", "%2B"), UTF_8);
    if (request.is("DELETE")) {
      Integer refusal = refusedDeletes.get(name);
      return refusal == null ? bucket.delete(name) : error(refusal, "injected");
    }
    return bucket.get(name, request);
  }

  private Response batch(Request request) {
    List<byte[]> calls = Multipart.bodies(request);
    if (calls.size() > 100) {
      return error(400, "A batch holds at most 100 calls.");
    }
    StringBuilder reply = new StringBuilder();
    for (byte[] call : calls) {
      String[] line = new String(call, UTF_8).split(" ", 3);
      String target = line[1].replace(front.endpoint(), "");
      Matcher authorization = AUTHORIZATION.matcher(line[2]);
      Map<String, String> headers =
          authorization.find()
              ? Map.of("authorization", authorization.group(1))
              : request.headers();
      Response answer = route(new Request(line[0], target, headers, new byte[0]));
      reply
          .append("--reply\r\nContent-Type: application/http\r\n\r\n")
          .append("HTTP/1.1 " + answer.status() + " Status\r\nContent-Type: application/json\r\n")
          .append("Content-Length: " + answer.body().length + "\r\n\r\n")
          .append(new String(answer.body(), UTF_8))
          .append("\r\n");
    }
    return Response.of(200, reply + "--reply--\r\n")
        .with("Content-Type", "multipart/mixed; boundary=reply");
  }

  private static Request unzip(Request request) {
    if (!request.header("content-encoding").equals(Optional.of("gzip"))) {
      return request;
    }
    try (InputStream body = new GZIPInputStream(new ByteArrayInputStream(request.body()))) {
      return new Request(
          request.method(), request.target(), request.headers(), body.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
