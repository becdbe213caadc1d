/** A lake's catalog: its rows as records. */
@NullMarked
package io.laketender.table.ducklake.internal.catalog;

import org.jspecify.annotations.NullMarked;
