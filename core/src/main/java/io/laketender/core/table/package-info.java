/**
 * The port to a table format's metadata: its versions, snapshots and commits. Only the author of a
 * table format needs it, and starts at {@link io.laketender.core.table.TableFormat}.
 */
@NullMarked
package io.laketender.core.table;

import org.jspecify.annotations.NullMarked;
