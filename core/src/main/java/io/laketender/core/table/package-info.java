/** The port to a table format's metadata: its versions, snapshots and commits. */
@NullMarked
package io.laketender.core.table;

import org.jspecify.annotations.NullMarked;
