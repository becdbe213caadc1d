package io.laketender.commit.dynamodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.core.storage.CommitStore;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.StorageException;
import io.laketender.testkit.CommitStoreContract;
import io.laketender.testsupport.stores.DynamoDbServer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DynamoDbCommitStoreTest extends CommitStoreContract {
  private static final Location TABLE = Location.parse("s3://bucket/t.lance");

  private static DynamoDbServer server;
  private static CommitStore store;

  @BeforeAll
  static void start() {
    server = new DynamoDbServer();
    store = open(DynamoDbServer.TABLE);
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(store).ifPresent(CommitStore::close);
    Optional.ofNullable(server).ifPresent(DynamoDbServer::close);
  }

  @Override
  protected CommitStore store() {
    return store;
  }

  @Override
  protected int pageSize() {
    return DynamoDbCommitStore.PAGE;
  }

  @ParameterizedTest
  @CsvSource({
    "400, ProvisionedThroughputExceededException, TRANSIENT",
    "500, InternalServerError, TRANSIENT",
    "400, AccessDeniedException, PERMANENT",
    "200, NoQueryResult, PERMANENT"
  })
  void aFailureIsNeverTakenForAnEmptyHistory(int status, String type, StorageException.Kind kind) {
    server.front().answer(DynamoDbServer.operation("Query"), 1, DynamoDbServer.error(status, type));

    assertThatThrownBy(() -> store.latest(TABLE))
        .isInstanceOfSatisfying(StorageException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }

  @Test
  void aMistakeInTheSettingsIsNamed() {
    try (CommitStore absent = open("absent")) {
      assertThatThrownBy(() -> absent.latest(TABLE))
          .hasMessageContainingAll("absent", "no such table");
    }
    assertThatThrownBy(() -> open("")).hasMessageContaining("?ddbTableName=NAME");
    Map<String, String> options = new HashMap<>(server.storageOptions());
    options.put("dynamo_endpoint", server.front().endpoint());
    assertThatThrownBy(
            () -> DynamoDbCommitStore.open(Map.of("ddbTableName", "commits"), options, Map.of()))
        .hasMessageContaining("dynamo_endpoint is not supported");
  }

  private static CommitStore open(String name) {
    return DynamoDbCommitStore.open(
        Map.of("ddbTableName", name), server.storageOptions(), Map.of());
  }
}
