/** One Lance dataset behind the ports of the core. */
@NullMarked
package io.laketender.table.lance.internal;

import org.jspecify.annotations.NullMarked;
