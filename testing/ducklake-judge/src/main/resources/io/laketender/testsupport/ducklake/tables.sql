-- What one table stores. A line is a row's values as text; a missing file is one row without one.
CREATE OR REPLACE TEMP TABLE data_files (file_id BIGINT, began BIGINT, ended BIGINT, partial_max BIGINT);
CREATE OR REPLACE TEMP TABLE file_rows (file_id BIGINT, pos BIGINT, row_id BIGINT, snapshot_id BIGINT, embedded BOOLEAN, line VARCHAR);
CREATE OR REPLACE TEMP TABLE inlined_rows (row_id BIGINT, began BIGINT, ended BIGINT, line VARCHAR);
CREATE OR REPLACE TEMP TABLE delete_files (delete_id BIGINT, file_id BIGINT, began BIGINT, ended BIGINT);
CREATE OR REPLACE TEMP TABLE delete_positions (delete_id BIGINT, pos BIGINT, snapshot_id BIGINT);
CREATE OR REPLACE TEMP TABLE inlined_deletes (file_id BIGINT, pos BIGINT, began BIGINT);
-- The snapshots to read, both ends included.
CREATE OR REPLACE TEMP TABLE ranges (since BIGINT, until BIGINT);
