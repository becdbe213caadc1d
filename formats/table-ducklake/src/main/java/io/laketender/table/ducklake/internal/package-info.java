/** A lake behind the core's ports. */
@NullMarked
package io.laketender.table.ducklake.internal;

import org.jspecify.annotations.NullMarked;
