/** Rewrites in Java, which move encoded bytes and never interpret a value. */
@NullMarked
package io.laketender.format.parquet.internal.copy;

import org.jspecify.annotations.NullMarked;
