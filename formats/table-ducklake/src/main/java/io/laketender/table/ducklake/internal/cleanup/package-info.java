/** Snapshot expiry, and the files that are no longer needed. */
@NullMarked
package io.laketender.table.ducklake.internal.cleanup;

import org.jspecify.annotations.NullMarked;
