/** The steps of index maintenance, put together. */
@NullMarked
package io.laketender.index.lance.internal;

import org.jspecify.annotations.NullMarked;
