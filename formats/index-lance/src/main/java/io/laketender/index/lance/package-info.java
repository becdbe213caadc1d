/** Index maintenance for Lance tables, which is used wherever it is on the class path. */
@NullMarked
package io.laketender.index.lance;

import org.jspecify.annotations.NullMarked;
