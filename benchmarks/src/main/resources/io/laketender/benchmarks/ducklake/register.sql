-- Makes table 1 the events table: one snapshot appends each file of the folder, and a last one deletes rows.
CREATE TEMP TABLE files AS
  SELECT parse_filename(file_name) AS path, regexp_extract(path, '\d+')::BIGINT AS position,
    path LIKE '%-delete.parquet' AS deletes, num_rows, file_size_bytes, footer_size, file_name
  FROM parquet_file_metadata(getvariable('folder') || '/*.parquet');
SET VARIABLE appends = (SELECT count(*) FROM files WHERE NOT deletes);
SET VARIABLE inputs = (SELECT list(file_name) FROM files WHERE NOT deletes);

DELETE FROM ducklake_column;
DELETE FROM ducklake_data_file;
DELETE FROM ducklake_file_column_stats;
DELETE FROM ducklake_table_stats;
DELETE FROM ducklake_table_column_stats;
DELETE FROM ducklake_snapshot WHERE snapshot_id > 1;
DELETE FROM ducklake_snapshot_changes WHERE snapshot_id > 1;

INSERT INTO ducklake_column
  SELECT id, 1, NULL, 1, id, name, type, NULL, 'NULL', true, NULL, 'literal', 'duckdb'
  FROM (VALUES (1, 'id', 'int64'), (2, 'msg', 'varchar'), (3, 'ts', 'timestamp'), (4, 'kind', 'varchar'),
    (5, 'score', 'float64')) definitions(id, name, type);

INSERT INTO ducklake_data_file
  SELECT position, 1, position + 2, NULL, NULL, path, true, 'parquet', num_rows, file_size_bytes, footer_size,
    position * num_rows, NULL, NULL, NULL, NULL
  FROM files WHERE NOT deletes ORDER BY position;
INSERT INTO ducklake_snapshot SELECT begin_snapshot, now(), 1, 2, data_file_id + 1 FROM ducklake_data_file;
INSERT INTO ducklake_snapshot_changes
  SELECT begin_snapshot, 'inserted_into_table:1', NULL, NULL, NULL FROM ducklake_data_file;

INSERT INTO ducklake_delete_file
  SELECT getvariable('appends') + position, 1, getvariable('appends') + 2, NULL, position, path, true, 'parquet',
    num_rows, file_size_bytes, footer_size, NULL, NULL
  FROM files WHERE deletes ORDER BY position;
INSERT INTO ducklake_snapshot
  SELECT begin_snapshot, now(), 1, 2, max(delete_file_id) + 1 FROM ducklake_delete_file GROUP BY begin_snapshot;
INSERT INTO ducklake_snapshot_changes
  SELECT DISTINCT begin_snapshot, 'deleted_from_table:1', NULL, NULL, NULL FROM ducklake_delete_file;

-- Each input is one row group, so that group's bounds are the file's.
INSERT INTO ducklake_file_column_stats
  SELECT position, 1, column_id + 1, total_compressed_size, num_values, 0, stats_min_value, stats_max_value,
    CASE path_in_schema WHEN 'score' THEN false END, NULL
  FROM parquet_metadata(getvariable('inputs')) JOIN files USING (file_name);
INSERT INTO ducklake_table_stats
  SELECT 1, sum(record_count), sum(record_count), sum(file_size_bytes) FROM ducklake_data_file;
INSERT INTO ducklake_table_column_stats
  WITH bounds AS (SELECT min(COLUMNS(*))::VARCHAR AS 'low_\0', max(COLUMNS(*))::VARCHAR AS 'high_\0'
    FROM read_parquet(getvariable('inputs')))
  SELECT 1, unnest([1, 2, 3, 4, 5]), false, unnest([NULL, NULL, NULL, NULL, false]),
    unnest([low_id, low_msg, low_ts, low_kind, low_score]),
    unnest([high_id, high_msg, high_ts, high_kind, high_score]), NULL
  FROM bounds;
