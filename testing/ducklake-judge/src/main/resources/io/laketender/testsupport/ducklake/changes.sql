-- The change feed of each range.
WITH insertions AS MATERIALIZED (
  SELECT until, r.snapshot_id, r.row_id, r.line
  FROM ranges
  JOIN data_files f ON f.began <= until AND greatest(f.began, f.partial_max) >= since
  JOIN file_rows r USING (file_id)
  WHERE f.partial_max IS NULL OR r.snapshot_id BETWEEN since AND until
  UNION ALL
  SELECT until, began, row_id, line FROM ranges JOIN inlined_rows ON began BETWEEN since AND until
),
recent_inlined AS MATERIALIZED (
  SELECT until, file_id, pos, began FROM ranges JOIN inlined_deletes ON began BETWEEN since AND until
),
-- A data file is scanned for each of its delete files and for its end, or else for its inlined
-- deletes. A scan leaves out the positions of the last delete file that began before its cutoff.
file_scans AS MATERIALIZED (
  SELECT since, until, file_id, delete_id, began AS snapshot_id,
    CASE WHEN delete_id NOT IN (SELECT delete_id FROM delete_positions WHERE snapshot_id IS NOT NULL)
      THEN since END AS cutoff
  FROM ranges JOIN delete_files ON began <= until
  UNION ALL
  SELECT since, until, file_id, -1, ended, ended
  FROM ranges JOIN data_files ON ended BETWEEN since AND until
),
scans AS MATERIALIZED (
  SELECT s.since, s.until, s.file_id, s.delete_id, s.snapshot_id, arg_max(d.delete_id, d.began) AS previous_id
  FROM file_scans s LEFT JOIN delete_files d ON d.file_id = s.file_id AND d.began < s.cutoff
  GROUP BY ALL
  UNION ALL
  SELECT DISTINCT NULL, until, file_id, -2, NULL, NULL
  FROM recent_inlined ANTI JOIN file_scans USING (until, file_id)
),
scanned_positions AS (
  SELECT until, file_id, delete_id, previous_id, pos,
    -- Without a date of its own, a position takes the snapshot that its row embeds, if any.
    coalesce(p.snapshot_id, if(r.embedded, r.snapshot_id, s.snapshot_id)) AS snapshot_id, 0 AS precedence
  FROM scans s JOIN delete_positions p USING (delete_id) JOIN file_rows r USING (file_id, pos)
  WHERE p.snapshot_id IS NULL OR p.snapshot_id BETWEEN since AND until
  UNION ALL
  SELECT until, file_id, delete_id, previous_id, pos, s.snapshot_id, 0
  FROM scans s JOIN file_rows USING (file_id) ANTI JOIN recent_inlined USING (until, file_id)
  WHERE delete_id = -1
  UNION ALL
  SELECT until, file_id, delete_id, previous_id, pos, began, 1
  FROM scans JOIN recent_inlined USING (until, file_id)
),
deleted_positions AS (
  SELECT until, file_id, s.delete_id, s.pos, arg_max(s.snapshot_id, precedence) AS snapshot_id
  FROM scanned_positions s
  ANTI JOIN delete_positions p ON p.delete_id = s.previous_id AND p.pos = s.pos
  GROUP BY ALL
),
deletions AS MATERIALIZED (
  -- The extension dates a deletion by row id, so versions of one row in one file share a date.
  SELECT until, min(d.snapshot_id) OVER (PARTITION BY until, file_id, delete_id, row_id) AS snapshot_id, row_id, line
  FROM deleted_positions d JOIN file_rows USING (file_id, pos)
  UNION ALL
  SELECT until, ended, row_id, line FROM ranges JOIN inlined_rows ON ended BETWEEN since AND until
)
SELECT until, snapshot_id || chr(31) || row_id || chr(31) || kind || chr(31) || line AS line
FROM (
  SELECT i.*, if(d.row_id IS NULL, 'insert', 'update_postimage') AS kind
  FROM insertions i LEFT JOIN deletions d USING (until, snapshot_id, row_id)
  UNION ALL
  SELECT d.*, if(i.row_id IS NULL, 'delete', 'update_preimage')
  FROM deletions d LEFT JOIN insertions i USING (until, snapshot_id, row_id)
)
