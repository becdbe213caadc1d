defaults:
  older_than: 14d
  min_retention: 1d
targets:
  - location: s3://bucket/lancedb
    exclude: [tmp_*]
