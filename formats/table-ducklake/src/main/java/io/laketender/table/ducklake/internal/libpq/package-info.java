/**
 * Connects to PostgreSQL as libpq, and so DuckDB, would with the same settings.
 *
 * @see <a href="https://www.postgresql.org/docs/current/libpq-connect.html">libpq's manual</a>
 */
@NullMarked
package io.laketender.table.ducklake.internal.libpq;

import org.jspecify.annotations.NullMarked;
