/** The inputs of a rewrite: their footers, their schemas and their deleted rows. */
@NullMarked
package io.laketender.format.parquet.internal.source;

import org.jspecify.annotations.NullMarked;
