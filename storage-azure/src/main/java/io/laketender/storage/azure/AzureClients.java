package io.laketender.storage.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.util.Configuration;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import com.azure.storage.blob.specialized.BlockBlobClient;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.http.HttpProxy;
import io.laketender.core.storage.http.HttpSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A client for each account. None retries, since the executor does. */
final class AzureClients {
  /** Has all that is used here, and is served by every region and by emulators of some age. */
  private static final BlobServiceVersion VERSION = BlobServiceVersion.V2023_11_03;

  private static final int SLOWEST_BYTES_PER_SECOND = 64 << 10;
  private static final URI AZURE = URI.create("https://blob.core.windows.net");

  private final Optional<String> defaultAccount;
  private final Optional<URI> endpoint;
  private final HttpClient http;
  private final Duration timeout;
  private final Login login;
  private final Map<String, BlobServiceClient> accounts = new ConcurrentHashMap<>();

  AzureClients(AzureOptions options) {
    defaultAccount = options.account();
    endpoint = options.endpoint();
    http = http(options.http(), endpoint.orElse(AZURE));
    timeout = options.http().timeout();
    login = Login.from(options, http);
    if (login instanceof Login.Bearer && !endpoint.orElse(AZURE).getScheme().equals("https")) {
      throw new InvalidOptionException(
          "%s is plain HTTP, over which no token is sent; use https://, or set %s"
              .formatted(AzureOptions.ENDPOINT, AzureOptions.ACCOUNT_KEY));
    }
  }

  Login login() {
    return login;
  }

  /** A bound for calls that the SDK makes on other threads, beyond the reach of the timeout. */
  Duration deadline(long bytes) {
    return timeout.multipliedBy(4).plusSeconds(bytes / SLOWEST_BYTES_PER_SECOND);
  }

  BlobAddress address(Location location) {
    BlobAddress address = BlobAddress.of(location, defaultAccount);
    if (endpoint.isPresent()
        && !defaultAccount.orElse(address.account()).equalsIgnoreCase(address.account())) {
      throw new InvalidOptionException(
          "%s is in another account than %s serves; correct one of them"
              .formatted(location, AzureOptions.ENDPOINT));
    }
    return address;
  }

  Location canonical(Location location) {
    return address(location).toLocation(defaultAccount);
  }

  BlobContainerClient container(Location location) {
    BlobAddress address = address(location);
    return accounts
        .computeIfAbsent(address.account(), this::connect)
        .getBlobContainerClient(address.container());
  }

  BlockBlobClient blob(Location location) {
    return container(location).getBlobClient(address(location).name()).getBlockBlobClient();
  }

  private BlobServiceClient connect(String account) {
    BlobServiceClientBuilder client =
        new BlobServiceClientBuilder()
            .endpoint(
                endpoint.map(URI::toString).orElse("https://" + account + "." + AZURE.getHost()))
            .serviceVersion(VERSION)
            .httpClient(http)
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
    login.addTo(client, account);
    return client.buildClient();
  }

  private static HttpClient http(HttpSettings settings, URI endpoint) {
    var client = java.net.http.HttpClient.newBuilder();
    settings.proxy(endpoint).map(Route::new).ifPresent(client::proxy);
    return new JdkHttpClientBuilder(client)
        .configuration(Configuration.NONE)
        .connectionTimeout(settings.connectTimeout())
        .writeTimeout(settings.timeout())
        .responseTimeout(settings.timeout())
        .readTimeout(settings.timeout())
        .build();
  }

  private static final class Route extends ProxySelector {
    private final HttpProxy proxy;

    Route(HttpProxy proxy) {
      // Once it has a login for a proxy, the JDK's client drops the header that carries ours.
      if (proxy.user().isPresent() || !proxy.scheme().equals("http")) {
        throw new InvalidOptionException(
            "for Azure, proxy_url or HTTPS_PROXY must be an http:// proxy that needs no login");
      }
      this.proxy = proxy;
    }

    @Override
    public List<Proxy> select(URI target) {
      // A managed identity's tokens come from an address that only this host can reach.
      boolean direct = target.getHost().startsWith("169.254.") || !proxy.serves(target.getHost());
      return List.of(
          direct
              ? Proxy.NO_PROXY
              : new Proxy(
                  Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
    }

    @Override
    public void connectFailed(URI target, SocketAddress address, IOException failure) {
      // There is no other route, and the request reports the failure.
    }
  }
}
