package io.laketender.core.storage.http;

import io.laketender.core.InvalidOptionException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that Lance has for every store that speaks HTTP. */
public final class HttpSettings {
  private static final StorageKey ALLOW_HTTP = new StorageKey("", "allow_http");
  private static final StorageKey CONNECT_TIMEOUT = new StorageKey("", "connect_timeout");
  private static final StorageKey TIMEOUT =
      new StorageKey("", "timeout", "request_timeout", "read_timeout");
  static final List<StorageKey> KEYS =
      List.of(ALLOW_HTTP, CONNECT_TIMEOUT, TIMEOUT, HttpProxy.URL, HttpProxy.EXCLUDES);

  private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,3}) ?(ms|s|sec|m|min)");

  private final StorageOptions options;

  public HttpSettings(StorageOptions options) {
    this.options = options;
  }

  public Duration connectTimeout() {
    return time(CONNECT_TIMEOUT).orElse(Duration.ofSeconds(5));
  }

  /** How long a request may go without moving a byte. */
  public Duration timeout() {
    return time(TIMEOUT).orElse(Duration.ofSeconds(30));
  }

  /** The proxy for requests to {@code endpoint}, if an option or a variable names one. */
  public Optional<HttpProxy> proxy(URI endpoint) {
    return HttpProxy.find(options, endpoint.getScheme());
  }

  /** Reads the endpoint that the setting {@code name} gives. */
  public URI endpoint(Object name, String text) {
    // The text is not echoed, since a malformed endpoint may well hold a password.
    String rule = name + " must be a URL without credentials, such as https://host:9000";
    if (!text.matches("https?://[^@/?\\s]+(/[^@?\\s]*)?")) {
      throw new InvalidOptionException(rule);
    }
    if (text.startsWith("http:") && !options.flag(ALLOW_HTTP).orElse(true)) {
      throw new InvalidOptionException(name + " is plain HTTP, which allow_http=false forbids");
    }
    try {
      return new URI(text.replaceFirst("/+$", ""));
    } catch (URISyntaxException e) {
      throw new InvalidOptionException(rule);
    }
  }

  private Optional<Duration> time(StorageKey key) {
    return options.get(key).map(text -> parseTime(key, text));
  }

  private static Duration parseTime(StorageKey key, String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      throw new InvalidOptionException(
          key + " must be a time such as 500ms, 30s or 2m, not '" + text + "'");
    }
    long count = Long.parseLong(time.group(1));
    return switch (time.group(2)) {
      case "ms" -> Duration.ofMillis(count);
      case "s", "sec" -> Duration.ofSeconds(count);
      default -> Duration.ofMinutes(count);
    };
  }
}
