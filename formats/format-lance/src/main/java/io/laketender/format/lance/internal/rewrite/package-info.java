/** Rewrites fragments into new files, copying, filtering or encoding each page. */
@NullMarked
package io.laketender.format.lance.internal.rewrite;

import org.jspecify.annotations.NullMarked;
