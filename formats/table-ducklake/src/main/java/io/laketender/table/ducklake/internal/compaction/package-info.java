/** Merges, rewrites and flushes: their candidates, their work and their commits. */
@NullMarked
package io.laketender.table.ducklake.internal.compaction;

import org.jspecify.annotations.NullMarked;
