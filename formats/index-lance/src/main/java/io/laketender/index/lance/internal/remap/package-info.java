/** Makes indexes follow the rows that a compaction moves, at once or later. */
@NullMarked
package io.laketender.index.lance.internal.remap;

import org.jspecify.annotations.NullMarked;
