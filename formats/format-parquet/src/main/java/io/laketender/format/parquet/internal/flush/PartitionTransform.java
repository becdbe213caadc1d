package io.laketender.format.parquet.internal.flush;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.laketender.core.UnsupportedTableException;
import io.laketender.format.parquet.internal.duckdb.Sql;
import io.laketender.format.parquet.internal.model.Column;
import io.laketender.format.parquet.internal.model.PartitionKey;
import io.laketender.format.parquet.internal.model.ScalarType;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Computes one partition value: as far as possible in SQL, and a bucket's hash in Java. */
final class PartitionTransform {
  private static final Pattern BUCKET = Pattern.compile("bucket\\(([1-9]\\d{0,8})\\)");
  private static final String EPOCH = "epoch_";
  private static final Pattern CALENDAR = Pattern.compile("(epoch_)?(year|month|day|hour)");

  private final PartitionKey key;
  private final Column column;
  private final String value;
  private final String transform;

  /** Zero unless the transform is a bucket. */
  private final int buckets;

  PartitionTransform(PartitionKey key, List<Column> columns) {
    var found =
        columns.stream()
            .flatMap(top -> reach(top, Sql.working(top)))
            .filter(entry -> entry.getKey().id() == key.columnId())
            .findFirst()
            .orElseThrow(
                () ->
                    new UnsupportedTableException(
                        "the partition key's column %d is not in the table; set the partitioning again"
                            .formatted(key.columnId())));
    this.key = key;
    column = found.getKey();
    value = found.getValue();
    Matcher bucket = BUCKET.matcher(key.transform());
    buckets = bucket.matches() ? Integer.parseInt(bucket.group(1)) : 0;
    transform = key.transform();
    if (buckets == 0 && !transform.equals("identity") && !CALENDAR.matcher(transform).matches()) {
      throw new UnsupportedTableException(
          "the partition transform %s is unknown; upgrade Laketender".formatted(transform));
    }
  }

  /** The key of this level's folders, given those of the levels above. */
  String folderKey(Collection<String> taken) {
    return key.folderKey(column.name(), taken);
  }

  String sql() {
    if (buckets > 0) {
      return hashInput();
    }
    if (transform.equals("identity")) {
      return value + "::VARCHAR";
    }
    // The workspace's time zone is UTC.
    String moment = column.type().equals("timestamptz_ns") ? value + "::TIMESTAMP_NS" : value;
    if (!transform.startsWith(EPOCH)) {
      return transform + "(" + moment + ")::VARCHAR";
    }
    // A cast to microseconds would round a moment up into the next hour.
    String micros =
        column.type().endsWith("_ns")
            ? "make_timestamp((%1$s - (%1$s %% 1000 + 1000) %% 1000) // 1000)"
                .formatted("epoch_ns(" + moment + ")")
            : moment + "::TIMESTAMP";
    return "date_diff('%s', TIMESTAMP '1970-01-01', %s)::VARCHAR"
        .formatted(transform.substring(EPOCH.length()), micros);
  }

  /** The partition value, given what {@link #sql} selected. */
  @Nullable String read(ResultSet row, int index) throws SQLException {
    Object input = row.getObject(index);
    if (buckets == 0 || input == null) {
      return row.getString(index);
    }
    byte[] bytes;
    if (input instanceof Number number) {
      // Adding zero turns -0.0 into 0.0, as DuckLake does before it hashes.
      long bits =
          number instanceof Double real
              ? Double.doubleToRawLongBits(real + 0.0)
              : number.longValue();
      bytes = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(bits).array();
    } else {
      bytes = row.getBytes(index);
    }
    return Integer.toString((MurmurHash3.hash32x86(bytes) & Integer.MAX_VALUE) % buckets);
  }

  /** DuckLake hashes what DuckDB holds in memory: a signed number, bytes, or else the text. */
  private String hashInput() {
    String text = "encode(" + value + "::VARCHAR)";
    if (!column.children().isEmpty()) {
      return text;
    }
    return switch (ScalarType.of(column)) {
      case BOOLEAN, INT8, INT16, INT32, INT64 -> value + "::BIGINT";
      case FLOAT32, FLOAT64 -> value + "::DOUBLE";
      case DECIMAL ->
          ScalarType.parquetForm(column).orElseThrow().getType() == Type.FIXED_LEN_BYTE_ARRAY
              ? text
              : "replace(" + value + "::VARCHAR, '.', '')::BIGINT";
      case DATE -> "(" + value + " - DATE '1970-01-01')";
      case TIME -> "epoch_us(" + value + ")";
      case TIMESTAMP, TIMESTAMP_US, TIMESTAMPTZ -> ticks("epoch_us(" + value + ")");
      case TIMESTAMP_S -> ticks("epoch_ms(" + value + ") // 1000");
      case TIMESTAMP_MS -> ticks("epoch_ms(" + value + ")");
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> ticks("epoch_ns(" + value + ")");
      case BLOB -> value;
      case NULL, VARCHAR, JSON, UUID, INTERVAL, INT128, UINT8, UINT16, UINT32, UINT64, UINT128 ->
          text;
      case TIMETZ, TIME_NS, VARIANT, GEOMETRY ->
          throw new UnsupportedTableException(
              "buckets of the %s column %s are not supported; use the DuckLake extension to flush it"
                  .formatted(column.type(), column.name()));
    };
  }

  private String ticks(String finite) {
    return "CASE %s::VARCHAR WHEN 'infinity' THEN %d WHEN '-infinity' THEN %d ELSE %s END"
        .formatted(value, Long.MAX_VALUE, -Long.MAX_VALUE, finite);
  }

  /** A column and the struct fields within it, each with its SQL. */
  private static Stream<Map.Entry<Column, String>> reach(Column column, String sql) {
    Stream<Column> fields =
        column.type().equals("struct") ? column.children().stream() : Stream.empty();
    return Stream.concat(
        Stream.of(Map.entry(column, sql)),
        fields.flatMap(field -> reach(field, Sql.field(sql, field.name()))));
  }
}
