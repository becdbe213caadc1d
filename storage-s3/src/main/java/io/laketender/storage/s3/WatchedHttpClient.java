package io.laketender.storage.s3;

import io.laketender.core.storage.http.HttpProxy;
import io.laketender.core.storage.http.HttpSettings;
import io.laketender.core.storage.http.RequestWatch;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.impl.auth.CredentialsProviderBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.utils.AttributeMap;

/** The SDK's usual HTTP client, with each request under a {@link RequestWatch}. */
final class WatchedHttpClient implements SdkHttpClient {
  private static final int CONNECTIONS = 256;

  private final SdkHttpClient client;
  private final Duration timeout;

  private WatchedHttpClient(SdkHttpClient client, Duration timeout) {
    this.client = client;
    this.timeout = timeout;
  }

  /** The SDK closes only a client that it has built itself. */
  record Factory(HttpSettings settings, URI endpoint) implements SdkHttpClient.Builder<Factory> {
    @Override
    public SdkHttpClient buildWithDefaults(AttributeMap defaults) {
      Apache5HttpClient.Builder builder =
          Apache5HttpClient.builder()
              .maxConnections(CONNECTIONS)
              .expectContinueEnabled(false)
              .connectionTimeout(settings.connectTimeout())
              .socketTimeout(settings.timeout())
              .connectionAcquisitionTimeout(settings.timeout());
      settings.proxy(endpoint).ifPresent(proxy -> route(builder, proxy));
      return new WatchedHttpClient(builder.buildWithDefaults(defaults), settings.timeout());
    }
  }

  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    RequestWatch watch = new RequestWatch(timeout);
    ExecutableHttpRequest prepared = client.prepareRequest(watched(request, watch));
    return new ExecutableHttpRequest() {
      @Override
      public HttpExecuteResponse call() throws IOException {
        watch.start(prepared::abort);
        try {
          return watched(prepared.call(), watch);
        } catch (IOException e) {
          throw watch.failed(e);
        } catch (RuntimeException e) {
          watch.close();
          throw e;
        }
      }

      @Override
      public void abort() {
        prepared.abort();
      }
    };
  }

  @Override
  public String clientName() {
    return client.clientName();
  }

  @Override
  public void close() {
    client.close();
  }

  private static HttpExecuteRequest watched(HttpExecuteRequest request, RequestWatch watch) {
    HttpExecuteRequest.Builder copy = HttpExecuteRequest.builder().request(request.httpRequest());
    request
        .contentStreamProvider()
        .ifPresent(body -> copy.contentStreamProvider(() -> watch.sending(body.newStream())));
    return copy.build();
  }

  private static HttpExecuteResponse watched(HttpExecuteResponse reply, RequestWatch watch) {
    if (reply.responseBody().isEmpty()) {
      watch.close();
      return reply;
    }
    AbortableInputStream body = reply.responseBody().get();
    return HttpExecuteResponse.builder()
        .response(reply.httpResponse())
        .responseBody(AbortableInputStream.create(watch.receiving(body), body))
        .build();
  }

  /** The SDK's own list of exclusions knows neither subdomains nor networks. */
  private static void route(Apache5HttpClient.Builder builder, HttpProxy proxy) {
    HttpHost via = new HttpHost(proxy.scheme(), proxy.host(), proxy.port());
    builder
        .proxyConfiguration(
            ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .useEnvironmentVariableValues(false)
                .build())
        .httpRoutePlanner(
            new DefaultRoutePlanner(null) {
              @Override
              protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context) {
                return proxy.serves(target.getHostName()) ? via : null;
              }
            });
    proxy
        .user()
        .ifPresent(
            user ->
                builder.credentialsProvider(
                    CredentialsProviderBuilder.create()
                        .add(new AuthScope(via), user, proxy.password().toCharArray())
                        .build()));
  }
}
