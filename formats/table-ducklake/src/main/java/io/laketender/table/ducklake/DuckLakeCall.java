package io.laketender.table.ducklake;

import static io.laketender.core.option.CommonOptions.CHECK_ROWS;
import static io.laketender.core.option.CommonOptions.COMMIT_BATCH_BYTES;
import static io.laketender.core.option.CommonOptions.DELETE_UNVERIFIED;
import static io.laketender.core.option.CommonOptions.DRY_RUN;
import static io.laketender.core.option.CommonOptions.MIN_RETENTION;
import static io.laketender.core.option.CommonOptions.NUM_THREADS;
import static io.laketender.core.option.CommonOptions.OLDER_THAN;
import static io.laketender.core.option.CommonOptions.RETAIN_VERSIONS;
import static io.laketender.core.option.CommonOptions.STRATEGY;
import static io.laketender.core.option.CommonOptions.TABLE;
import static io.laketender.table.ducklake.DuckLakeOptions.AUTHOR;
import static io.laketender.table.ducklake.DuckLakeOptions.CLAIM_DATA_PATH;
import static io.laketender.table.ducklake.DuckLakeOptions.CLEANUP_ALL;
import static io.laketender.table.ducklake.DuckLakeOptions.COMMIT_MESSAGE;
import static io.laketender.table.ducklake.DuckLakeOptions.DATA_PATH;
import static io.laketender.table.ducklake.DuckLakeOptions.DELETE_FOREIGN;
import static io.laketender.table.ducklake.DuckLakeOptions.DELETE_OLDER_THAN;
import static io.laketender.table.ducklake.DuckLakeOptions.DELETE_THRESHOLD;
import static io.laketender.table.ducklake.DuckLakeOptions.MAX_COMPACTED_FILES;
import static io.laketender.table.ducklake.DuckLakeOptions.MAX_FILE_SIZE;
import static io.laketender.table.ducklake.DuckLakeOptions.METADATA_SCHEMA;
import static io.laketender.table.ducklake.DuckLakeOptions.MIN_FILE_SIZE;
import static io.laketender.table.ducklake.DuckLakeOptions.NEWER_THAN;
import static io.laketender.table.ducklake.DuckLakeOptions.PARTITION;
import static io.laketender.table.ducklake.DuckLakeOptions.SCHEMA;
import static io.laketender.table.ducklake.DuckLakeOptions.SNAPSHOT_TIME;
import static io.laketender.table.ducklake.DuckLakeOptions.SNAPSHOT_VERSION;
import static io.laketender.table.ducklake.DuckLakeOptions.TARGET_FILE_SIZE;
import static io.laketender.table.ducklake.DuckLakeOptions.VERSIONS;

import io.laketender.core.option.Option;
import java.util.List;
import java.util.stream.Stream;

/** The calls of {@link DuckLake}, with the options that each takes. */
public enum DuckLakeCall {
  MERGE_ADJACENT_FILES("Merge small files; the originals are scheduled for deletion."),
  REWRITE_DATA_FILES("Rewrite files without their deleted rows."),
  EXPIRE_SNAPSHOTS("Remove old snapshots, and schedule the files that only they need."),
  CLEANUP_OLD_FILES("Delete the files that are scheduled for deletion."),
  DELETE_ORPHANED_FILES("Delete DuckLake's files that the catalog does not know."),
  FLUSH_INLINED_DATA("Move rows and deletes that the catalog holds into files."),
  CHECKPOINT("Flush, merge, rewrite, expire, then delete old and orphaned files."),
  LIST_FILES("List a table's data and delete files at any snapshot.");

  private final String description;

  DuckLakeCall(String description) {
    this.description = description;
  }

  /** One sentence for help texts. */
  public String description() {
    return description;
  }

  /** The options that the call takes; any other is an error. */
  public List<Option<?>> options() {
    List<Option<?>> own =
        switch (this) {
          case MERGE_ADJACENT_FILES ->
              committing(
                  SCHEMA,
                  TABLE,
                  PARTITION,
                  MAX_COMPACTED_FILES,
                  MIN_FILE_SIZE,
                  MAX_FILE_SIZE,
                  NEWER_THAN,
                  OLDER_THAN,
                  TARGET_FILE_SIZE,
                  STRATEGY,
                  CHECK_ROWS);
          case REWRITE_DATA_FILES ->
              committing(
                  SCHEMA,
                  TABLE,
                  PARTITION,
                  DELETE_THRESHOLD,
                  MAX_COMPACTED_FILES,
                  TARGET_FILE_SIZE,
                  CHECK_ROWS);
          case EXPIRE_SNAPSHOTS ->
              List.of(OLDER_THAN, VERSIONS, RETAIN_VERSIONS, MIN_RETENTION, DRY_RUN);
          case CLEANUP_OLD_FILES, DELETE_ORPHANED_FILES ->
              List.of(OLDER_THAN, CLEANUP_ALL, DELETE_FOREIGN, CLAIM_DATA_PATH, DRY_RUN);
          case FLUSH_INLINED_DATA -> committing(SCHEMA, TABLE);
          case CHECKPOINT ->
              committing(
                  OLDER_THAN,
                  RETAIN_VERSIONS,
                  MIN_RETENTION,
                  DELETE_OLDER_THAN,
                  CLEANUP_ALL,
                  DELETE_UNVERIFIED,
                  DELETE_FOREIGN,
                  CLAIM_DATA_PATH,
                  DELETE_THRESHOLD,
                  TARGET_FILE_SIZE,
                  STRATEGY,
                  CHECK_ROWS);
          case LIST_FILES -> List.of(SCHEMA, TABLE, SNAPSHOT_VERSION, SNAPSHOT_TIME);
        };
    return Stream.concat(own.stream(), Stream.of(DATA_PATH, METADATA_SCHEMA)).toList();
  }

  private static List<Option<?>> committing(Option<?>... own) {
    return Stream.concat(
            Stream.of(own),
            Stream.of(COMMIT_MESSAGE, AUTHOR, NUM_THREADS, COMMIT_BATCH_BYTES, DRY_RUN))
        .toList();
  }
}
