/** Decides which segments to build, checks them and commits them. */
@NullMarked
package io.laketender.index.lance.internal.fold;

import org.jspecify.annotations.NullMarked;
