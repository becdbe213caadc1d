package io.laketender.core.storage.http;

import io.laketender.core.InvalidOptionException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A proxy, and the hosts that are reached without it. */
public final class HttpProxy {
  static final StorageKey URL = new StorageKey("", "proxy_url");
  static final StorageKey EXCLUDES = new StorageKey("", "proxy_excludes");

  private static final String ADDRESS = "\\d{1,3}(?:\\.\\d{1,3}){3}";
  private static final Pattern NETWORK = Pattern.compile("(" + ADDRESS + ")/(\\d|[12]\\d|3[012])");

  private final URI url;
  private final List<String> excludes;

  private HttpProxy(URI url, String excludes) {
    this.url = url;
    this.excludes = List.of(excludes.toLowerCase(Locale.ROOT).split("[,\\s]+"));
  }

  /** Lance's own setting, or else the variables that most programs read. */
  static Optional<HttpProxy> find(StorageOptions options, String scheme) {
    Optional<String> own = options.get(URL).or(() -> variable(options, URL.toString()));
    Optional<String> excludes =
        options.get(EXCLUDES).or(() -> variable(options, EXCLUDES.toString()));
    if (own.isPresent()) {
      return Optional.of(new HttpProxy(parse(URL.toString(), own.get()), excludes.orElse("")));
    }
    if (System.getProperty(scheme + ".proxyHost") != null) {
      // The clients read Java's own setting by themselves.
      return Optional.empty();
    }
    String bypassed = excludes.orElse("") + "," + variable(options, "no_proxy").orElse("");
    return Stream.of(scheme + "_proxy", "all_proxy")
        .flatMap(name -> variable(options, name).map(text -> parse(name, text)).stream())
        .findFirst()
        .map(url -> new HttpProxy(url, bypassed));
  }

  public String scheme() {
    return url.getScheme();
  }

  public String host() {
    return url.getHost();
  }

  public int port() {
    int standard = scheme().equals("https") ? 443 : 80;
    return url.getPort() < 0 ? standard : url.getPort();
  }

  public Optional<String> user() {
    return Optional.ofNullable(url.getUserInfo()).map(login -> login.split(":", 2)[0]);
  }

  public String password() {
    return Optional.ofNullable(url.getUserInfo()).orElse("").replaceFirst("^[^:]*:?", "");
  }

  /** Whether requests to this host go through the proxy. */
  public boolean serves(String host) {
    String name = host.toLowerCase(Locale.ROOT);
    return excludes.stream().noneMatch(exclude -> covers(exclude, name));
  }

  /** An exclusion is {@code *}, a domain with all below it, an address, or an IPv4 network. */
  private static boolean covers(String exclude, String host) {
    Matcher network = NETWORK.matcher(exclude);
    if (network.matches()) {
      int free = 32 - Integer.parseInt(network.group(2));
      return host.matches(ADDRESS) && bits(host) >> free == bits(network.group(1)) >> free;
    }
    String domain = exclude.replaceFirst("^\\*?\\.", "");
    return exclude.equals("*")
        || (!domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain)));
  }

  private static long bits(String address) {
    return Stream.of(address.split("\\."))
        .mapToLong(Long::parseLong)
        .reduce(0, (high, low) -> (high << 8) | low);
  }

  private static Optional<String> variable(StorageOptions options, String name) {
    return options.variable(name.toUpperCase(Locale.ROOT)).or(() -> options.variable(name));
  }

  private static URI parse(String name, String text) {
    // Neither the text nor the parser's complaint is passed on, since it may hold a password.
    String rule = name + " must be an HTTP proxy's URL, such as http://host:3128";
    try {
      URI url = new URI(text.contains("://") ? text : "http://" + text);
      if (url.getHost() == null || !url.getScheme().matches("https?")) {
        throw new InvalidOptionException(rule);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new InvalidOptionException(rule);
    }
  }
}
