/** Maintenance of DuckLake lakes: the calls and options that only this format has. */
@NullMarked
package io.laketender.table.ducklake;

import org.jspecify.annotations.NullMarked;
