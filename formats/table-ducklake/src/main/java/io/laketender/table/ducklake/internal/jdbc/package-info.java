/** The way to a catalog database: connections, transactions and statements. */
@NullMarked
package io.laketender.table.ducklake.internal.jdbc;

import org.jspecify.annotations.NullMarked;
