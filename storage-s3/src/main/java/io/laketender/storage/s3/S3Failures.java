package io.laketender.storage.s3;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkException;

/** Turns the SDK's exceptions into the port's, each with a remedy. */
final class S3Failures {
  /** How the SDK's own credential chain begins its complaint. */
  private static final String NO_CREDENTIALS = "Unable to load credentials";

  private static final Set<String> TRANSIENT_CODES =
      Set.of(
          "SlowDown",
          "InternalError",
          "ServiceUnavailable",
          "RequestTimeout",
          "RequestTimeoutException",
          "PriorRequestNotComplete",
          "ConditionalRequestConflict",
          "OperationAborted",
          "IncompleteBody",
          "BadDigest");
  private static final Set<String> REJECTED_CREDENTIALS =
      Set.of(
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "ExpiredToken",
          "InvalidToken",
          "AuthorizationHeaderMalformed");

  private volatile boolean everAnswered;

  <T> T call(Location location, Supplier<T> request) {
    try {
      T result = request.get();
      everAnswered = true;
      return result;
    } catch (AwsServiceException e) {
      everAnswered = true;
      String message = e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorMessage();
      throw refusal(location, e.statusCode(), code(e), message, e);
    } catch (S3Credentials.Unavailable e) {
      throw noCredentials(location, e.inRenewal, e);
    } catch (SdkException | UncheckedIOException e) {
      throw unanswered(location, e);
    } catch (IllegalArgumentException e) {
      throw new StorageException(
          Kind.PERMANENT, location, "not a valid S3 location: " + firstLine(e.getMessage()), e);
    }
  }

  /** The HTTP status behind a failure, or 0 if the server gave none. */
  static int status(StorageException failure) {
    return failure.getCause() instanceof AwsServiceException refusal ? refusal.statusCode() : 0;
  }

  /** The error code behind a failure, or nothing if the server gave none. */
  static String code(StorageException failure) {
    return failure.getCause() instanceof AwsServiceException refusal ? code(refusal) : "";
  }

  /** A 404 to a request that is not about one object says nothing of any object. */
  static StorageException unlessRouted(Location location, StorageException failure, String what) {
    return failure.kind() == Kind.NOT_FOUND
        ? new StorageException(Kind.PERMANENT, location, "S3 answered 404 to " + what, failure)
        : failure;
  }

  static StorageException interrupted(Location location, Exception cause) {
    return new StorageException(Kind.TRANSIENT, location, "interrupted", cause);
  }

  static StorageException refusal(
      Location location,
      int status,
      String code,
      @Nullable String message,
      @Nullable Throwable cause) {
    String answer =
        "S3 answered " + code + (message == null ? "" : " (" + firstLine(message) + ")");
    if (isPassing(status, code, cause)) {
      return new StorageException(Kind.TRANSIENT, location, answer + "; try again later", cause);
    }
    if (REJECTED_CREDENTIALS.contains(code)) {
      // Such replies quote the key or the token, so neither message nor cause is passed on.
      return new StorageException(
          Kind.PERMANENT,
          location,
          "S3 rejected the credentials ("
              + code
              + "); check the key, the secret, their expiry and aws_region",
          null);
    }
    if (code.equals("NoSuchBucket")) {
      return new StorageException(
          Kind.PERMANENT,
          location,
          "the bucket does not exist; check its name and aws_endpoint",
          cause);
    }
    if (status == 404 && !code.equals("NoSuchUpload")) {
      return new StorageException(Kind.NOT_FOUND, location, "no such file", cause);
    }
    return new StorageException(Kind.PERMANENT, location, answer + remedy(status, code), cause);
  }

  private static String code(AwsServiceException refusal) {
    String code = refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorCode();
    return Objects.toString(code, "HTTP " + refusal.statusCode());
  }

  /** What the SDK would retry, and the statuses of their own that gateways have for an outage. */
  private static boolean isPassing(int status, String code, @Nullable Throwable cause) {
    return status == 408
        || (status >= 500 && status != 501)
        || TRANSIENT_CODES.contains(code)
        || (cause instanceof AwsServiceException refusal
            && (refusal.isThrottlingException() || code.equals("RequestTimeTooSkewed")));
  }

  static StorageException noCredentials(
      Location location, boolean inRenewal, RuntimeException cause) {
    if (inRenewal) {
      return new StorageException(
          Kind.TRANSIENT,
          location,
          "the AWS credentials could not be renewed; check their source, or log in again",
          cause);
    }
    return new StorageException(
        Kind.PERMANENT,
        location,
        "no usable AWS credentials were found; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY,"
            + " or AWS_PROFILE, or run with a role",
        cause);
  }

  private static String remedy(int status, String code) {
    if (status == 403 || code.equals("AccessDenied")) {
      return "; access is denied, so check the credentials and that they may list, get, put and"
          + " delete here";
    }
    return switch (status) {
      case 301, 307 -> "; set aws_region to the bucket's region";
      case 501 ->
          "; the server lacks a feature (if it is UploadPartCopy, set aws_server_side_copy=false)";
      default -> "";
    };
  }

  private StorageException unanswered(Location location, RuntimeException failure) {
    String message = firstLine(failure.getMessage());
    if (message.startsWith(NO_CREDENTIALS)) {
      return noCredentials(location, everAnswered, failure);
    }
    if (failure instanceof AbortedException || Thread.currentThread().isInterrupted()) {
      return interrupted(location, failure);
    }
    // An endpoint that has never answered is far more likely mistyped than briefly away.
    Kind kind = !everAnswered && failedToConnect(failure) ? Kind.PERMANENT : Kind.TRANSIENT;
    return new StorageException(
        kind,
        location,
        "no answer from S3 (" + message + "); check aws_endpoint and the network",
        failure);
  }

  private static boolean failedToConnect(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof ConnectException
            || failure instanceof UnknownHostException
            || failure instanceof SSLHandshakeException
            || failure.getClass().getSimpleName().equals("ConnectTimeoutException")
            || failedToConnect(failure.getCause()));
  }

  private static String firstLine(@Nullable String text) {
    return Objects.toString(text, "").lines().findFirst().orElse("").replaceFirst(" \\(SDK .*", "");
  }
}
