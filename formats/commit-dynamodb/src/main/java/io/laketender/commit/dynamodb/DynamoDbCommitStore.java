package io.laketender.commit.dynamodb;

import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import io.laketender.storage.s3.AwsClients;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;

/**
 * Lance's table of commits. Its items are keyed by {@code base_uri} and {@code version}. Both that
 * and {@code path} are paths in the bucket, which is not recorded.
 */
final class DynamoDbCommitStore implements CommitStore {
  static final String TABLE_NAME = "ddbTableName";
  static final String ENDPOINT = "dynamodb_endpoint";
  static final int PAGE = 100;

  /** Detached versions, which are outside the history, have numbers from 2^63 on. */
  private static final long LAST_VERSION = Long.MAX_VALUE;

  private final DynamoDbClient client;
  private final String name;
  private final DynamoDbFailures failures;

  private DynamoDbCommitStore(DynamoDbClient client, String name) {
    this.client = client;
    this.name = name;
    this.failures = new DynamoDbFailures(name);
  }

  static CommitStore open(
      Map<String, String> parameters,
      Map<String, String> options,
      Map<String, String> environment) {
    String name = parameters.getOrDefault(TABLE_NAME, "");
    if (name.isEmpty() || parameters.size() > 1) {
      throw new InvalidOptionException(
          "s3+ddb:// takes one parameter, which names the DynamoDB table; write"
              + " s3+ddb://BUCKET/PATH?"
              + TABLE_NAME
              + "=NAME");
    }
    Optional<Map.Entry<String, String>> endpoint =
        endpoint(options, environment).map(url -> Map.entry(ENDPOINT, url));
    return new DynamoDbCommitStore(
        new AwsClients(options, environment).build(DynamoDbClient.builder(), endpoint), name);
  }

  @Override
  public Optional<Entry> latest(Location table) {
    QueryRequest newest = from(table, 0).scanIndexForward(false).limit(1).build();
    return failures.call(table, () -> entries(table, client.query(newest))).stream().findFirst();
  }

  @Override
  public List<Entry> list(Location table, long firstVersion) {
    QueryRequest all = from(table, firstVersion).limit(PAGE).build();
    return failures.call(
        table,
        () ->
            client.queryPaginator(all).stream()
                .flatMap(page -> entries(table, page).stream())
                .toList());
  }

  @Override
  public boolean putIfAbsent(Location table, Entry entry) {
    return put(table, entry, "attribute_not_exists(base_uri)");
  }

  @Override
  public void replace(Location table, Entry entry) {
    put(table, entry, "attribute_exists(base_uri)");
  }

  @Override
  public void remove(Location table, long version) {
    failures.call(
        table,
        () -> client.deleteItem(request -> request.tableName(name).key(key(table, version))));
  }

  @Override
  public void close() {
    client.close();
  }

  /** A misspelt endpoint would send the commits to Amazon. */
  private static Optional<String> endpoint(
      Map<String, String> options, Map<String, String> environment) {
    Optional<String> endpoint = Optional.ofNullable(environment.get("DYNAMODB_ENDPOINT"));
    for (Map.Entry<String, String> option : options.entrySet()) {
      String key = option.getKey().strip().toLowerCase(Locale.ROOT);
      if (key.equals(ENDPOINT)) {
        endpoint = Optional.of(option.getValue().strip());
      } else if (key.matches("(dyn|ddb).*")) {
        throw new InvalidOptionException(
            "the storage option " + key + " is not supported; DynamoDB has only " + ENDPOINT);
      }
    }
    return endpoint.filter(url -> !url.isBlank());
  }

  private QueryRequest.Builder from(Location table, long firstVersion) {
    return QueryRequest.builder()
        .tableName(name)
        .consistentRead(true)
        .keyConditionExpression("base_uri = :table AND version BETWEEN :first AND :last")
        .expressionAttributeValues(
            Map.of(
                ":table",
                fromS(table.path()),
                ":first",
                number(firstVersion),
                ":last",
                number(LAST_VERSION)));
  }

  private boolean put(Location table, Entry entry, String condition) {
    Map<String, AttributeValue> item = new HashMap<>(key(table, entry.version()));
    item.put("path", fromS(entry.manifest().path()));
    item.put("committer", fromS("laketender"));
    // Lance holds a manifest to any size that is recorded.
    if (entry.size() > 0) {
      item.put("size", number(entry.size()));
    }
    return failures.call(
        table,
        () -> {
          try {
            client.putItem(
                request -> request.tableName(name).item(item).conditionExpression(condition));
            return true;
          } catch (ConditionalCheckFailedException e) {
            return false;
          }
        });
  }

  private List<Entry> entries(Location table, QueryResponse page) {
    if (!page.hasItems()) {
      throw failures.malformed(table);
    }
    return page.items().stream().map(item -> entry(table, item)).toList();
  }

  private Entry entry(Location table, Map<String, AttributeValue> item) {
    String version = item.getOrDefault("version", fromS("")).n();
    String path = item.getOrDefault("path", number(0)).s();
    String size = item.getOrDefault("size", number(0)).n();
    if (path == null || !(version + " " + size).matches("\\d{1,18} \\d{1,18}")) {
      throw failures.malformed(table);
    }
    return new Entry(
        Long.parseLong(version),
        new Location(table.scheme(), table.authority(), path),
        Long.parseLong(size));
  }

  private static Map<String, AttributeValue> key(Location table, long version) {
    return Map.of("base_uri", fromS(table.path()), "version", number(version));
  }

  private static AttributeValue number(long value) {
    return fromN(Long.toString(value));
  }
}
