package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** An HTTP request. The target is as it was sent, still escaped; header names are in lower case. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large and never compared.
public record Request(String method, String target, Map<String, String> headers, byte[] body) {
  public String path() {
    return target.split("\\?", 2)[0];
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  public Optional<String> parameter(String name) {
    return Arrays.stream(target.split("[?&]"))
        .skip(1)
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair[0].equals(name))
        .map(pair -> pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8))
        .findFirst();
  }

  public boolean is(String otherMethod) {
    return method.equals(otherMethod);
  }
}
