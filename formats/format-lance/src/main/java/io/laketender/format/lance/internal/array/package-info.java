/** Pages of file version 2.0, where each list has a column of its own. */
@NullMarked
package io.laketender.format.lance.internal.array;

import org.jspecify.annotations.NullMarked;
