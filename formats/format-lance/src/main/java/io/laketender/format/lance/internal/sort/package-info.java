/** Puts the rows of fragments in order within bounded memory, spilling the rest. */
@NullMarked
package io.laketender.format.lance.internal.sort;

import org.jspecify.annotations.NullMarked;
