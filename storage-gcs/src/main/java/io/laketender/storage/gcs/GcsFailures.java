package io.laketender.storage.gcs;

import com.google.api.client.http.HttpResponseException;
import com.google.cloud.BaseServiceException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.apache.http.conn.ConnectTimeoutException;

/** Turns the client's exceptions into the port's, each with a remedy. */
final class GcsFailures {
  /** A call on the client. */
  interface Request<T> {
    T send() throws IOException;
  }

  private static final Set<Integer> TRANSIENT_STATUSES = Set.of(308, 408, 429);

  private volatile boolean everAnswered;

  <T> T call(Location location, Request<T> request) {
    try {
      T result = request.send();
      everAnswered = true;
      return result;
    } catch (IOException | BaseServiceException | IllegalStateException e) {
      throw translate(location, e);
    }
  }

  /** The HTTP status behind a failure, or 0 if the server gave none. */
  static int status(Throwable failure) {
    return causes(failure)
        .mapToInt(GcsFailures::ownStatus)
        .filter(status -> status > 0)
        .findFirst()
        .orElse(0);
  }

  StorageException translate(Location location, Exception failure) {
    int status = status(failure);
    // Whoever knows the address of a resumable upload can write to it.
    Throwable cause =
        causes(failure).anyMatch(link -> String.valueOf(link.getMessage()).contains("upload_id"))
            ? null
            : failure;
    String detail =
        causes(failure)
            .map(Throwable::getMessage)
            .filter(Objects::nonNull)
            .map(message -> message.lines().findFirst().orElse("").replaceAll("upload_id=\\S+", ""))
            .findFirst()
            .orElse(failure.toString());
    if (status == 404) {
      return StorageException.notFound(location);
    }
    if (status == 401 || causes(failure).anyMatch(GcsFailures::concernsToken)) {
      return new StorageException(
          Kind.PERMANENT,
          location,
          "Google rejected the credentials; renew them, or point GOOGLE_APPLICATION_CREDENTIALS at"
              + " a valid key file",
          null);
    }
    if (status == 0) {
      // An endpoint that has never answered is far more likely mistyped than briefly away.
      Kind kind =
          !everAnswered && causes(failure).anyMatch(GcsFailures::failedToConnect)
              ? Kind.PERMANENT
              : Kind.TRANSIENT;
      return new StorageException(
          kind,
          location,
          "no answer from Cloud Storage (" + detail + "); check google_base_url and the network",
          cause);
    }
    String answer = "Cloud Storage answered " + status + " (" + detail + ")";
    if (isPassing(status)) {
      return new StorageException(Kind.TRANSIENT, location, answer + "; try again later", cause);
    }
    String remedy =
        status == 403 ? "; access is denied, so grant roles/storage.objectUser on the bucket" : "";
    return new StorageException(Kind.PERMANENT, location, answer + remedy, cause);
  }

  private static boolean isPassing(int status) {
    return TRANSIENT_STATUSES.contains(status) || (status >= 500 && status != 501);
  }

  private static int ownStatus(Throwable failure) {
    if (failure instanceof BaseServiceException service) {
      return service.getCode();
    }
    return failure instanceof HttpResponseException http ? http.getStatusCode() : 0;
  }

  /** A token that was refused, or a fixed one that the client tried to refresh. */
  private static boolean concernsToken(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    return message.contains("invalid_grant") || message.contains("does not support refreshing");
  }

  private static boolean failedToConnect(Throwable failure) {
    return failure instanceof ConnectException
        || failure instanceof UnknownHostException
        || failure instanceof SSLHandshakeException
        || failure instanceof ConnectTimeoutException
        || "Connect timed out".equalsIgnoreCase(failure.getMessage());
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}
