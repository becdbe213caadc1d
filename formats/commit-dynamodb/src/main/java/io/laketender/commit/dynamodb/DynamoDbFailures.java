package io.laketender.commit.dynamodb;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.core.storage.StorageException.Kind;
import io.laketender.storage.s3.AwsClients;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Turns the SDK's exceptions into the port's, each with a remedy.
 *
 * @param name of the DynamoDB table
 */
record DynamoDbFailures(String name) {
  private static final Set<String> TRANSIENT_CODES =
      Set.of("TransactionConflictException", "ReplicatedWriteConflictException");

  <T> T call(Location table, Supplier<T> request) {
    try {
      return request.get();
    } catch (AwsServiceException e) {
      throw refusal(table, e);
    } catch (SdkException | UncheckedIOException e) {
      throw new StorageException(
          Kind.TRANSIENT,
          table,
          "no answer from DynamoDB; check %s, aws_region and the network"
              .formatted(DynamoDbCommitStore.ENDPOINT),
          e);
    } catch (RuntimeException e) {
      throw AwsClients.lackOfCredentials(table, e).orElseThrow(() -> e);
    }
  }

  StorageException malformed(Location table) {
    return new StorageException(
        Kind.PERMANENT,
        table,
        "what DynamoDB has in %s are not Lance's commits; check %s and %s"
            .formatted(name, DynamoDbCommitStore.TABLE_NAME, DynamoDbCommitStore.ENDPOINT),
        null);
  }

  /** The reply can quote the token, so neither its message nor the exception is passed on. */
  private StorageException refusal(Location table, AwsServiceException reply) {
    String code =
        Objects.toString(
            reply.awsErrorDetails() == null ? null : reply.awsErrorDetails().errorCode(),
            "HTTP " + reply.statusCode());
    String answer = "DynamoDB answered %s for %s; ".formatted(code, name);
    if (reply.statusCode() >= 500
        || reply.isThrottlingException()
        || TRANSIENT_CODES.contains(code)) {
      return new StorageException(Kind.TRANSIENT, table, answer + "try again later", null);
    }
    String remedy =
        switch (code) {
          case "ResourceNotFoundException" ->
              "there is no such table, so check "
                  + DynamoDbCommitStore.TABLE_NAME
                  + " and aws_region";
          case "ValidationException" ->
              "its keys must be base_uri, a string, and version, a number";
          default -> "check the credentials, and that they may Query, PutItem and DeleteItem";
        };
    return new StorageException(Kind.PERMANENT, table, answer + remedy, null);
  }
}
