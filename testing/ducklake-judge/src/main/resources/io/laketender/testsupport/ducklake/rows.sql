-- The rows at the end of each range. A data file is read once for each visible delete file, so a
-- catalog with two of them shows duplicates here, as it does in the extension.
SELECT until, r.row_id || chr(31) || r.snapshot_id || chr(31) || r.line AS line
FROM ranges
JOIN data_files f ON f.began <= until AND until < coalesce(f.ended, until + 1)
LEFT JOIN delete_files d
  ON d.file_id = f.file_id AND d.began <= until AND until < coalesce(d.ended, until + 1)
JOIN file_rows r ON r.file_id = f.file_id
ANTI JOIN delete_positions p
  ON p.delete_id = d.delete_id AND p.pos = r.pos AND coalesce(p.snapshot_id, 0) <= until
ANTI JOIN inlined_deletes i ON i.file_id = f.file_id AND i.pos = r.pos AND i.began <= until
WHERE coalesce(f.partial_max, 0) <= until OR r.snapshot_id <= until

UNION ALL

SELECT until, row_id || chr(31) || began || chr(31) || line
FROM ranges
JOIN inlined_rows ON began <= until AND until < coalesce(ended, until + 1)
