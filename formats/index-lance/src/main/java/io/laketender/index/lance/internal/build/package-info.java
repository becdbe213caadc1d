/**
 * The port to what builds index segments, and the local table and the process that builders share.
 */
@NullMarked
package io.laketender.index.lance.internal.build;

import org.jspecify.annotations.NullMarked;
