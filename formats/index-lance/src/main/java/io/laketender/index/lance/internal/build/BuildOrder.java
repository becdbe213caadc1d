package io.laketender.index.lance.internal.build;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.index.lance.internal.segment.VectorShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a builder's process to make one segment over all rows of a local table. The order is a JSON
 * file beside the table, so nothing in it is ever taken for code. The answer is a file there too.
 *
 * @param type as Lance names it
 * @param column the names from the top-level column down to the indexed field
 * @param parameters Lance's own for a scalar index, and its training hints for a vector index
 * @param shape of a vector index
 */
public record BuildOrder(
    Method method,
    String type,
    List<String> column,
    Map<String, Object> parameters,
    @Nullable VectorShape shape) {
  public static final ObjectMapper JSON = new ObjectMapper();

  public static final String TABLE_FOLDER = "table.lance";

  /** What the index is called in the local table. */
  public static final String INDEX_NAME = "segment";

  /** Appears once the order is dealt with. It is empty, or says why there is no segment. */
  public static final String ANSWER_FILE = "answer.txt";

  private static final String ORDER_FILE = "order.json";

  /** How to build. */
  public enum Method {
    /** From the parameters. */
    CREATE,
    /** Like the segment that the table already has, which covers nothing. */
    EXTEND,
    /** The first if there are enough rows to train on, and otherwise the second. */
    CREATE_OR_EXTEND,
    /** Not at all: the segment is there, and is to be queried. */
    CHECK
  }

  public static BuildOrder readFrom(Path folder) throws IOException {
    return JSON.readValue(folder.resolve(ORDER_FILE).toFile(), BuildOrder.class);
  }

  void writeTo(Path folder) throws IOException {
    JSON.writeValue(folder.resolve(ORDER_FILE).toFile(), this);
  }

  public String columnPath() {
    return String.join(".", column);
  }
}
