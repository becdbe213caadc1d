package io.laketender.storage.azure;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import io.laketender.core.LaketenderException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.Serial;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/**
 * Turns the SDK's exceptions into the port's, each with a remedy. Their messages can quote a signed
 * URL, so neither they nor the exceptions are passed on.
 */
final class AzureFailures {
  /** The source of tokens gave none. */
  static final class NoToken extends RuntimeException {
    @Serial private static final long serialVersionUID = 1L;

    NoToken(Throwable cause) {
      super(cause);
    }
  }

  /** What the service answered, without its words. */
  private static final class Refusal extends Exception {
    @Serial private static final long serialVersionUID = 1L;

    Refusal(String code) {
      super(code, null, false, false);
    }
  }

  static final String NOT_IMPLEMENTED = "APINotImplemented";

  private static final HttpHeaderName ERROR_CODE = HttpHeaderName.fromString("x-ms-error-code");
  private static final Set<String> TRANSIENT_CODES = Set.of("Md5Mismatch", "OperationTimedOut");
  private static final Set<String> REJECTED_CREDENTIALS =
      Set.of("AuthenticationFailed", "InvalidAuthenticationInfo", "NoAuthenticationInformation");

  private volatile boolean everAnswered;

  <T> T call(Location location, Supplier<T> request) {
    try {
      T result = request.get();
      everAnswered = true;
      return result;
    } catch (LaketenderException e) {
      throw e;
    } catch (RuntimeException e) {
      // The SDK has no type of its own for a reply that it cannot read.
      throw translate(location, e);
    }
  }

  /** The error code behind a failure, or nothing if the service did not answer. */
  static String code(StorageException failure) {
    return failure.getCause() instanceof Refusal refusal
        ? String.valueOf(refusal.getMessage())
        : "";
  }

  static StorageException interrupted(Location location) {
    Thread.currentThread().interrupt();
    return new StorageException(Kind.TRANSIENT, location, "interrupted", null);
  }

  private StorageException translate(Location location, RuntimeException failure) {
    if (Thread.currentThread().isInterrupted() || has(failure, InterruptedException.class)) {
      return interrupted(location);
    }
    if (has(failure, NoToken.class)) {
      return noToken(location, failure);
    }
    Optional<HttpResponse> reply =
        causes(failure)
            .flatMap(
                link ->
                    link instanceof HttpResponseException http
                        ? Stream.ofNullable(http.getResponse())
                        : Stream.empty())
            .filter(response -> response.getStatusCode() >= 300)
            .findFirst();
    if (reply.isEmpty()) {
      return unanswered(location, failure);
    }
    everAnswered = true;
    int status = reply.get().getStatusCode();
    return refusal(
        location,
        status,
        Objects.toString(reply.get().getHeaderValue(ERROR_CODE), "HTTP " + status));
  }

  private static StorageException refusal(Location location, int status, String code) {
    // Any other 404 may be a proxy's, and says nothing of the blob.
    if (code.equals("BlobNotFound")) {
      return StorageException.notFound(location);
    }
    boolean passing =
        status == 408
            || status == 429
            || TRANSIENT_CODES.contains(code)
            || (status >= 500 && status != 501 && !code.equals(NOT_IMPLEMENTED));
    return new StorageException(
        passing ? Kind.TRANSIENT : Kind.PERMANENT,
        location,
        "Azure answered " + code + "; " + (passing ? "try again later" : remedy(status, code)),
        new Refusal(code));
  }

  private static String remedy(int status, String code) {
    if (status == 401 || REJECTED_CREDENTIALS.contains(code)) {
      return "it rejected the credentials, so check the account, the key or token, and its expiry";
    }
    if (status == 403) {
      return "access is denied, so check the credentials, the account's firewall, and the role"
          + " Storage Blob Data Contributor";
    }
    return switch (code) {
      case "ContainerNotFound" -> "the container does not exist, so check its name and the account";
      case "SnapshotsPresent" -> "delete the blob's snapshots first";
      case "BlobArchived" -> "move the blob out of the archive tier";
      default -> "check the location and " + AzureOptions.ENDPOINT;
    };
  }

  private StorageException noToken(Location location, RuntimeException failure) {
    String entraCode =
        causes(failure)
            .map(link -> String.valueOf(link.getMessage()))
            .filter(message -> message.contains("AADSTS"))
            .map(message -> message.replaceFirst("(?s).*?(AADSTS\\d*).*", " ($1)"))
            .findFirst()
            .orElse("");
    return new StorageException(
        everAnswered ? Kind.TRANSIENT : Kind.PERMANENT,
        location,
        "no Azure token could be had%s; check the identity's settings, or set %s, %s or %s"
            .formatted(entraCode, AzureOptions.ACCOUNT_KEY, AzureOptions.SAS, AzureOptions.USE_CLI),
        null);
  }

  private StorageException unanswered(Location location, RuntimeException failure) {
    boolean unreachable =
        has(failure, ConnectException.class)
            || has(failure, HttpConnectTimeoutException.class)
            || has(failure, SSLHandshakeException.class);
    boolean silent =
        !unreachable
            && (has(failure, HttpTimeoutException.class) || has(failure, TimeoutException.class));
    String detail =
        silent
            ? "it was silent for too long"
            : causes(failure).reduce(failure, (outer, inner) -> inner).getClass().getSimpleName();
    // An endpoint that has never answered is far more likely mistyped than briefly away.
    return new StorageException(
        unreachable && !everAnswered ? Kind.PERMANENT : Kind.TRANSIENT,
        location,
        "no usable answer from Azure (%s); check the account's name, %s and the network"
            .formatted(unreachable ? "no connection: " + detail : detail, AzureOptions.ENDPOINT),
        null);
  }

  private static boolean has(Throwable failure, Class<?> kind) {
    return causes(failure).anyMatch(kind::isInstance);
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}
