/** Describes rewrites, runs them on the file format, and commits their results. */
@NullMarked
package io.laketender.table.lance.internal.compaction;

import org.jspecify.annotations.NullMarked;
