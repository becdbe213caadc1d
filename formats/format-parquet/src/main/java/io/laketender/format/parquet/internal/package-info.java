/** DuckLake's data and delete files, described by plain records and free of any catalog. */
@NullMarked
package io.laketender.format.parquet.internal;

import org.jspecify.annotations.NullMarked;
