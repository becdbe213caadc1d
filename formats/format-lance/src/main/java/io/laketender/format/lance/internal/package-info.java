/** Lance data files, read and written through an object store. */
@NullMarked
package io.laketender.format.lance.internal;

import org.jspecify.annotations.NullMarked;
