package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** An HTTP response. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large and never compared.
public record Response(int status, Map<String, String> headers, byte[] body) {
  /** Closes the connection without a word. */
  public static final Response NONE = of(0, "");

  public static Response of(int status, String body) {
    return new Response(status, Map.of(), body.getBytes(UTF_8));
  }

  public Response with(String header, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(header, value);
    return new Response(status, all, body);
  }
}
