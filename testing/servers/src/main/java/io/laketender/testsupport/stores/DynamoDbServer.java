package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.function.Predicate;

/** Dynalite behind an {@link HttpFront}, with a table for Lance's commits. See {@link Emulator}. */
public final class DynamoDbServer implements AutoCloseable {
  public static final String TABLE = "commits";

  private final Emulator dynalite =
      new Emulator(
          """
          const server = require('dynalite')({createTableMs: 0}).listen(0, '127.0.0.1',
              () => console.log('listens on http://127.0.0.1:' + server.address().port));
          """);
  private final HttpFront front = new HttpFront(dynalite::send);

  public DynamoDbServer() {
    call(
        "CreateTable",
        """
        {"TableName": "%s", "BillingMode": "PAY_PER_REQUEST",
         "KeySchema": [{"AttributeName": "base_uri", "KeyType": "HASH"},
                       {"AttributeName": "version", "KeyType": "RANGE"}],
         "AttributeDefinitions": [{"AttributeName": "base_uri", "AttributeType": "S"},
                                  {"AttributeName": "version", "AttributeType": "N"}]}
        """
            .formatted(TABLE));
  }

  public static Predicate<Request> operation(String name) {
    return request -> request.header("x-amz-target").orElse("").endsWith("." + name);
  }

  public static Response error(int status, String type) {
    return Response.of(status, "{\"__type\": \"com.amazonaws.dynamodb.v20120810#" + type + "\"}");
  }

  public HttpFront front() {
    return front;
  }

  /** What leads a client here, with the static credentials of {@link S3Server}. */
  public Map<String, String> storageOptions() {
    return Map.of(
        "dynamodb_endpoint",
        front.endpoint(),
        "aws_region",
        "us-east-1",
        "aws_access_key_id",
        S3Server.ACCESS_KEY,
        "aws_secret_access_key",
        S3Server.SECRET_KEY);
  }

  /**
   * Carries out one operation, and returns its reply. Dynalite wants a signature, but checks none.
   */
  public String call(String operation, String json) {
    Map<String, String> headers =
        Map.of(
            "content-type", "application/x-amz-json-1.0",
            "x-amz-target", "DynamoDB_20120810." + operation,
            "x-amz-date", "20260101T000000Z",
            "authorization", "AWS4-HMAC-SHA256 Credential=a, Signature=b, SignedHeaders=c");
    Response reply = dynalite.send(new Request("POST", "/", headers, json.getBytes(UTF_8)));
    String body = new String(reply.body(), UTF_8);
    if (reply.status() != 200) {
      throw new IllegalStateException("Dynalite answered " + body);
    }
    return body;
  }

  @Override
  public void close() {
    front.close();
    dynalite.close();
  }
}
