/** Writes the rows that a catalog holds inline to data files. */
@NullMarked
package io.laketender.format.parquet.internal.flush;

import org.jspecify.annotations.NullMarked;
