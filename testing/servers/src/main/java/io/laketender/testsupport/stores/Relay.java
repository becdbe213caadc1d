package io.laketender.testsupport.stores;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;

/** Passes requests on, as they are, to a server on loopback. */
final class Relay implements Closeable {
  private static final int CONNECTIONS = 256;
  private static final Set<String> PER_CONNECTION_HEADERS =
      Set.of("connection", "content-length", "expect", "transfer-encoding");

  private final CloseableHttpClient client =
      HttpClients.createMinimal(
          PoolingHttpClientConnectionManagerBuilder.create()
              .setMaxConnPerRoute(CONNECTIONS)
              .setMaxConnTotal(CONNECTIONS)
              .build());

  @Override
  public void close() throws IOException {
    client.close();
  }

  Response forward(int port, Request request) {
    ClassicHttpRequest forwarded =
        new BasicClassicHttpRequest(request.method(), (HttpHost) null, request.target());
    request
        .headers()
        .forEach(
            (name, value) -> {
              if (!PER_CONNECTION_HEADERS.contains(name)) {
                forwarded.setHeader(name, value);
              }
            });
    if (request.header("content-length").isPresent() || request.body().length > 0) {
      forwarded.setEntity(new ByteArrayEntity(request.body(), null));
    }
    try {
      return client.execute(new HttpHost("127.0.0.1", port), forwarded, Relay::toResponse);
    } catch (IOException e) {
      return Response.NONE;
    }
  }

  private static Response toResponse(ClassicHttpResponse reply) throws IOException {
    Map<String, String> headers = new HashMap<>();
    for (Header header : reply.getHeaders()) {
      headers.put(header.getName().toLowerCase(Locale.ROOT), header.getValue());
    }
    headers.remove("transfer-encoding");
    byte[] body =
        reply.getEntity() == null ? new byte[0] : EntityUtils.toByteArray(reply.getEntity());
    return new Response(reply.getCode(), headers, body);
  }
}
