/** Merges, rewrites and flushes as stored work on files, which needs no catalog. */
@NullMarked
package io.laketender.table.ducklake.internal.job;

import org.jspecify.annotations.NullMarked;
