/**
 * Parquet footers, column chunks and pages. Values stay in their plain encoding from input to
 * output, so no logical type is ever interpreted.
 *
 * @see <a href="https://parquet.apache.org/docs/file-format/">The file format</a>
 */
@NullMarked
package io.laketender.format.parquet.internal.page;

import org.jspecify.annotations.NullMarked;
