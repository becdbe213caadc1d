/** A page as bytes: what the readers and writers of each file version have in common. */
@NullMarked
package io.laketender.format.lance.internal.page;

import org.jspecify.annotations.NullMarked;
