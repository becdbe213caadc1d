/**
 * Parquet's modular encryption as DuckDB writes it: AES-GCM with one key for a whole file, an
 * encrypted footer, and none of the additional authenticated data that the standard asks for.
 *
 * @see <a href="https://parquet.apache.org/docs/file-format/data-pages/encryption/">The
 *     standard</a>
 */
@NullMarked
package io.laketender.format.parquet.internal.crypto;

import org.jspecify.annotations.NullMarked;
