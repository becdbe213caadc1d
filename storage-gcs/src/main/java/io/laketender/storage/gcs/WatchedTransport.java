package io.laketender.storage.gcs;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.apache.v2.ApacheHttpTransport;
import io.laketender.core.storage.http.HttpProxy;
import io.laketender.core.storage.http.HttpSettings;
import io.laketender.core.storage.http.RequestWatch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpException;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.config.SocketConfig;
import org.apache.http.entity.HttpEntityWrapper;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.HttpClientBuilder;
import org.apache.http.impl.conn.DefaultRoutePlanner;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpRequestExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Puts each request under a {@link RequestWatch}. That takes Google's Apache transport, since a
 * request of its default one cannot be broken off.
 */
final class WatchedTransport extends HttpRequestExecutor {
  private static final int CONNECTIONS = 256;

  private final Duration timeout;

  private WatchedTransport(Duration timeout) {
    this.timeout = timeout;
  }

  static HttpTransport create(HttpSettings settings, URI endpoint) {
    HttpClientBuilder client =
        ApacheHttpTransport.newDefaultHttpClientBuilder()
            .setMaxConnTotal(CONNECTIONS)
            .setMaxConnPerRoute(CONNECTIONS)
            // This covers the handshakes, which come before any request.
            .setDefaultSocketConfig(
                SocketConfig.custom().setSoTimeout((int) settings.timeout().toMillis()).build())
            // An object that is stored compressed has to arrive as it is stored.
            .disableContentCompression()
            .setRequestExecutor(new WatchedTransport(settings.timeout()));
    settings.proxy(endpoint).ifPresent(proxy -> route(client, proxy, endpoint.getScheme()));
    return new ApacheHttpTransport(client.build());
  }

  @Override
  public HttpResponse execute(
      HttpRequest request, HttpClientConnection connection, HttpContext context)
      throws IOException, HttpException {
    RequestWatch watch = new RequestWatch(timeout);
    watch.start(() -> abort(connection));
    try {
      watchBody(request, watch);
      return watchBody(super.execute(request, connection, context), watch);
    } catch (IOException e) {
      throw watch.failed(e);
    } catch (HttpException | RuntimeException e) {
      watch.close();
      throw e;
    }
  }

  private static void watchBody(HttpRequest request, RequestWatch watch) {
    if (request instanceof HttpEntityEnclosingRequest upload && upload.getEntity() != null) {
      upload.setEntity(
          new HttpEntityWrapper(upload.getEntity()) {
            @Override
            public void writeTo(OutputStream connection) throws IOException {
              super.writeTo(watch.sending(connection));
            }
          });
    }
  }

  private static HttpResponse watchBody(HttpResponse reply, RequestWatch watch) throws IOException {
    if (reply.getEntity() == null || !reply.getEntity().isStreaming()) {
      watch.close();
      return reply;
    }
    InputStream body = watch.receiving(reply.getEntity().getContent());
    reply.setEntity(
        new HttpEntityWrapper(reply.getEntity()) {
          @Override
          public InputStream getContent() {
            return body;
          }
        });
    return reply;
  }

  private static void abort(HttpClientConnection connection) {
    try {
      connection.shutdown();
    } catch (IOException e) {
      LoggerFactory.getLogger(WatchedTransport.class).debug("A connection did not close", e);
    }
  }

  /** Only the endpoint's scheme, since credentials may come from this host's metadata over HTTP. */
  private static void route(HttpClientBuilder client, HttpProxy proxy, String scheme) {
    HttpHost via = new HttpHost(proxy.host(), proxy.port(), proxy.scheme());
    BasicCredentialsProvider login = new BasicCredentialsProvider();
    proxy
        .user()
        .ifPresent(
            user ->
                login.setCredentials(
                    new AuthScope(via), new UsernamePasswordCredentials(user, proxy.password())));
    client
        .setDefaultCredentialsProvider(login)
        .setRoutePlanner(
            new DefaultRoutePlanner(null) {
              @Override
              protected @Nullable HttpHost determineProxy(
                  HttpHost target, HttpRequest request, HttpContext context) {
                boolean served =
                    target.getSchemeName().equals(scheme) && proxy.serves(target.getHostName());
                return served ? via : null;
              }
            });
  }
}
