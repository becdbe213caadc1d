package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Splits a MIME multipart body. */
final class Multipart {
  private Multipart() {}

  /** Each part without its headers. */
  static List<byte[]> bodies(Request request) {
    String boundary =
        request.header("content-type").orElseThrow().replaceAll(".*boundary=\"?([^\";]+).*", "$1");
    String[] parts =
        ("\r\n" + new String(request.body(), ISO_8859_1))
            .split(Pattern.quote("\r\n--" + boundary), -1);
    return Arrays.stream(parts, 1, parts.length - 1)
        .map(part -> part.substring(part.indexOf("\r\n\r\n") + 4).getBytes(ISO_8859_1))
        .toList();
  }
}
