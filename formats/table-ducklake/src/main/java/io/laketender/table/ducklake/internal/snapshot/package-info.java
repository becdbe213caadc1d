/** A table as the planner sees it, and the jobs that its plans become. */
@NullMarked
package io.laketender.table.ducklake.internal.snapshot;

import org.jspecify.annotations.NullMarked;
