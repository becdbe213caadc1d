/** Enters finished jobs in the catalog, as one snapshot. */
@NullMarked
package io.laketender.table.ducklake.internal.commit;

import org.jspecify.annotations.NullMarked;
