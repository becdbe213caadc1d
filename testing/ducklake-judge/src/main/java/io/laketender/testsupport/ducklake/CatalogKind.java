package io.laketender.testsupport.ducklake;

/** The databases that can hold a lake's catalog. */
public enum CatalogKind {
  DUCKDB,
  SQLITE,
  POSTGRES
}
